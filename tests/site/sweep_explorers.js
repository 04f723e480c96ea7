// Moves every control of every explorer on the page, and returns the faults that it finds.
async () => {
  const faults = [];
  for (const figure of document.querySelectorAll("figure.explorer")) {
    const readState = () => [".panels", ".sentence"].map((s) => figure.querySelector(s).innerHTML);
    const reset = () => figure.querySelector("[data-action=reset]").click();
    reset(); // requests the frames
    while (!figure.matches(".ready")) {
      if (figure.textContent.includes("could not load")) return [`${figure.id}: no frames`];
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    const moveSlider = (input, value) => {
      input.value = value;
      input.dispatchEvent(new Event("input", { bubbles: true }));
      const label = input.parentElement.querySelector(".value").textContent;
      if (input.ariaValueText !== label) faults.push(`${input.id}: aria-valuetext`);
    };
    const hasEffect = (control) => {
      const before = readState(),
        states = [];
      for (const input of control.querySelectorAll("input")) {
        for (const value of input.type === "range" ? [input.max, input.min] : [null]) {
          if (value === null) input.click();
          else moveSlider(input, value);
          states.push(readState());
        }
      }
      return states.some((state) => state.every((part, i) => part !== before[i]));
    };
    const start = readState();
    for (const control of figure.querySelectorAll(".control")) {
      const name = `${figure.id}, ${control.dataset.name}`;
      if (!hasEffect(control)) {
        // The start values may cancel a control, as step 0 does a learning rate.
        for (const input of figure.querySelectorAll("[type=range]")) moveSlider(input, input.max);
        if (!hasEffect(control)) faults.push(`${name}: does not change both picture and sentence`);
      }
      reset();
      if (readState().join() !== start.join()) faults.push(`${name}: is not reset`);
    }
  }
  return faults;
};
