// Starts reveal.js, and shares the keyboard between the slides and their explorers.
(() => {
  // The speaker's preview is a second copy of the deck, so a setting follows from the keys alone.
  function showCurrentSetting() {
    const slide = Reveal.getCurrentSlide();
    const reached = slide.querySelectorAll("[data-setting]:is(:not(.fragment), .visible)");
    const last = [...reached].at(-1);
    if (!last) return;
    const figure = slide.querySelector("figure.explorer");
    showSetting(figure, last.dataset.setting);
    const shown = last.dataset.show.split(" ").filter(Boolean).map(Number);
    slide.querySelectorAll(".panels > svg").forEach((panel, index) => {
      panel.toggleAttribute("hidden", shown.length > 0 && !shown.includes(index + 1));
    });
    figure.dataset.panels = figure.querySelectorAll(".panels > svg:not([hidden])").length;
  }

  // reveal.js ignores every key while an input has the focus. A control should keep only its own
  // keys, so that a clicker, which sends Page Down, still turns the page.
  function shareKeys(event) {
    if (!event.target.closest?.(".explorer") || ["Tab", "Shift"].includes(event.key)) return;
    const own = event.target.matches("button, [type=checkbox]") ? /^( |Enter)$/ : /^(Arrow|Home|End)/;
    if (own.test(event.key)) return event.stopPropagation();
    event.target.blur();
    if (event.key === "Escape") event.stopPropagation();
  }

  // reveal.js keeps nearby slides laid out, so Tab would reach their controls.
  function confineFocus() {
    document.activeElement.blur();
    for (const slide of Reveal.getSlides()) slide.inert = slide !== Reveal.getCurrentSlide();
  }

  // While it starts, the speaker's preview reports its slide with no step, which would rewind the deck.
  const isPreview = new URLSearchParams(location.search).has("receiver");
  const connectedWindows = new WeakSet();
  function ignoreStateUntilConnected(event) {
    if (isPreview || typeof event.data !== "string") return;
    if (event.data.includes('"type":"connected"')) connectedWindows.add(event.source);
    if (event.data.includes('"method":"setState"') && !connectedWindows.has(event.source)) event.stopImmediatePropagation();
  }

  addEventListener("message", ignoreStateUntilConnected, true);
  addEventListener("keydown", shareKeys, true);
  addEventListener("DOMContentLoaded", () => {
    for (const figure of document.querySelectorAll(".explorer")) figure.dataset.preventSwipe = "";
    for (const change of ["ready", "slidechanged", "fragmentshown", "fragmenthidden"]) {
      Reveal.on(change, showCurrentSetting);
    }
    for (const change of ["ready", "slidechanged"]) Reveal.on(change, confineFocus);
    Reveal.initialize({
      width: 1280,
      height: 720,
      margin: 0,
      maxScale: 4,
      center: false,
      controls: false,
      hash: true,
      // The speaker's window opens its preview at a zero-based address, and the deck follows it.
      hashOneBasedIndex: !isPreview,
      slideNumber: "c/t",
      transition: "none",
      navigationMode: "linear",
      scrollActivationWidth: null,
      plugins: [RevealNotes],
    });
  });
})();
