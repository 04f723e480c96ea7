// Small comforts on every page. The text reads well without any of them.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];

  function addCopyButton(code) {
    const button = document.createElement("button");
    button.type = "button";
    button.className = "copy";
    button.textContent = "Copy";
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(code.textContent.trimEnd());
        button.textContent = "Copied";
      } catch {
        getSelection().selectAllChildren(code); // plain http on a classroom network has no clipboard
        button.textContent = "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    code.after(button);
  }

  // A box that scrolls sideways must be reachable by keyboard; one that fits should not be a stop.
  function letKeyboardScroll(boxes) {
    const observer = new ResizeObserver((entries) => {
      for (const { target } of entries) {
        if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
        else target.removeAttribute("tabindex");
      }
    });
    boxes.forEach((box) => observer.observe(box));
  }

  function followReader(contents) {
    const current = contents.querySelector("[aria-current=page]");
    const reveal = () => (contents.scrollTop = current.offsetTop - contents.clientHeight / 3);
    if (!current) return;
    if (current.parentElement.getBoundingClientRect().bottom > innerHeight) reveal();

    const links = all(".on-this-page a");
    const top = (link) => document.getElementById(link.hash.slice(1)).getBoundingClientRect().top;
    const mark = () => {
      const reached = links.findLast((link) => top(link) < innerHeight / 3);
      links.forEach((link) => link.classList.toggle("reached", link === reached));
    };
    addEventListener("scroll", mark, { passive: true });
    links.forEach((link) => link.addEventListener("click", () => contents.togglePopover(false)));
  }

  all(".highlight pre").filter((code) => !code.closest(".output")).forEach(addCopyButton);
  letKeyboardScroll(all("pre, .equation, .scrolls"));
  followReader(document.querySelector(".contents"));
})();
