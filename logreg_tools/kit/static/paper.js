// The last steps before printing. Python calls both functions.

// Resolves once the figure's frames have come, and fails if they cannot.
function framesLoaded(figure) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = `_frames/${figure.dataset.frames}`;
    script.onload = resolve;
    script.onerror = () => reject(new Error(`The frames of ${figure.id} did not load.`));
    document.head.append(script);
  });
}

async function prepareToPrint() {
  const reading = (control) => {
    const name = control.querySelector(":scope > label, :scope > span")?.textContent;
    const value = control.querySelector(".value, .options :checked + span")?.textContent;
    if (name) return `${name}: ${value}`;
    return `${control.textContent}: ${control.querySelector("input").checked ? "yes" : "no"}`;
  };
  for (const figure of document.querySelectorAll("[data-setting] > figure.explorer")) {
    const query = figure.parentElement.dataset.setting;
    if (query) {
      await framesLoaded(figure);
      showSetting(figure, query);
    }
    const setting = document.createElement("p");
    setting.className = "setting";
    for (const control of figure.querySelectorAll(".control")) {
      setting.appendChild(document.createElement("span")).textContent = reading(control);
    }
    figure.querySelector(".sentence").before(setting);
  }
  await Promise.all([...document.fonts].map((font) => font.load()));
}

function fillInPageNumbers(pages) {
  for (const box of document.querySelectorAll(".page-number")) {
    const anchor = box.closest("a").hash.slice(1);
    if (!(anchor in pages)) throw new Error(`Nothing in the PDF is called ${anchor}.`);
    box.textContent = pages[anchor];
  }
}
