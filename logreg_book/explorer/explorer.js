// Swaps precomputed frames under native inputs. All the mathematics was done in Python.
(() => {
  const framesFolder = new URL("../_frames/", document.currentScript.src);
  const explorers = new Map();

  // A frames file calls this. Each layer lists its distinct texts and steps between them.
  window.explorerFrames = (name, layers) => {
    for (const layer of layers) {
      let place = 0;
      layer.places = layer.steps.map((step) => (place += step));
    }
    explorers.get(name).receive(layers);
  };

  // A setting is a query such as "rate=1&epoch=40". A control that it leaves out goes to its start,
  // unless the query begins with "&".
  window.showSetting = (figure, query) => explorers.get(figure.id).set(query);

  function control(element) {
    const inputs = [...element.querySelectorAll("input")];
    const [first] = inputs;
    const shown = JSON.parse(element.dataset.shown ?? "null");
    return {
      name: element.dataset.name,
      printed: JSON.parse(element.dataset.printed),
      plays: "play" in element.dataset,
      get index() {
        if (first.type === "range") return first.valueAsNumber;
        return first.type === "checkbox" ? +first.checked : inputs.findIndex((i) => i.checked);
      },
      set index(index) {
        if (first.type === "range") first.value = index;
        else if (first.type === "checkbox") first.checked = index === 1;
        else inputs[index].checked = true;
      },
      label() {
        if (!shown) return;
        element.querySelector(".value").textContent = shown[this.index];
        first.setAttribute("aria-valuetext", shown[this.index]);
      },
    };
  }

  // A range input jumps to a finger as it lands, even if the finger is starting a scroll. So its
  // value is held until the gesture turns out to be a tap or a horizontal drag.
  function holdValueWhileScrolling(slider) {
    let gesture;
    const release = () => {
      const { pendingValue } = gesture;
      gesture = null;
      if (pendingValue === undefined) return;
      slider.value = pendingValue;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const listen = (type, listener) => slider.addEventListener(type, listener, { passive: true });
    listen("touchstart", ({ targetTouches: [{ screenX, screenY }] }) => {
      gesture = { screenX, screenY, value: slider.value };
    });
    listen("input", (event) => {
      if (!gesture) return;
      event.stopPropagation();
      gesture.pendingValue = slider.value;
      slider.value = gesture.value;
    });
    listen("touchmove", ({ targetTouches: [{ screenX, screenY }] }) => {
      if (!gesture || gesture.isScroll) return;
      const [dx, dy] = [screenX - gesture.screenX, screenY - gesture.screenY].map(Math.abs);
      if (Math.max(dx, dy) < 6) return;
      if (dx > dy) release();
      else gesture.isScroll = true;
    });
    listen("touchend", () => (gesture && !gesture.isScroll ? release() : (gesture = null)));
    listen("touchcancel", () => (gesture = null));
  }

  function explorer(figure) {
    const form = figure.querySelector("form");
    const sentence = figure.querySelector(".sentence");
    const targets = [...figure.querySelectorAll("[data-layer]"), sentence];
    const controls = [...figure.querySelectorAll(".control")].map(control);
    const button = (action) => figure.querySelector(`[data-action=${action}]`);
    const showing = [];
    const isAtStart = () => [...form.elements].every((i) => (i.type === "range" ? i.value === i.defaultValue : i.checked === i.defaultChecked));
    const startSentence = sentence.textContent;
    let layers, requested, timer, topBeforeFullscreen;

    function load() {
      if (requested) return;
      requested = true;
      const script = document.createElement("script");
      script.src = new URL(figure.dataset.frames, framesFolder);
      script.onerror = () => {
        requested = false;
        pause();
        sentence.textContent = "This figure could not load. Move a control to try again.";
      };
      document.head.append(script);
    }

    function show() {
      controls.forEach((c) => c.label());
      // Until the frames arrive, the picture is only right for the start values.
      const isStale = figure.classList.toggle("stale", !layers && Boolean(timer || !isAtStart()));
      if (!layers) {
        sentence.textContent = isStale ? "Loading this setting…" : startSentence;
        return load();
      }
      const frame = controls.reduce((count, c) => count * c.printed.length + c.index, 0);
      layers.forEach(({ texts, places }, n) => {
        if (showing[n] === places[frame]) return;
        showing[n] = places[frame];
        const text = texts[showing[n]];
        if (targets[n] !== sentence) targets[n].innerHTML = text;
        // Writing the same words again would have a screen reader announce each figure as it loads.
        else if (sentence.textContent !== text) sentence.textContent = text;
      });
    }

    function pause() {
      if (!timer) return;
      clearInterval(timer);
      timer = null;
      button("play").textContent = "Play";
      figure.classList.remove("playing");
      sentence.setAttribute("aria-live", "polite");
    }

    function play() {
      const time = controls.find((c) => c.plays);
      const last = time.printed.length - 1;
      const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
      if (time.index === last) time.index = 0;
      button("play").textContent = layers ? "Pause" : "Loading";
      figure.classList.add("playing", "moved");
      sentence.setAttribute("aria-live", "off"); // a screen reader hears only the last frame
      timer = setInterval(() => {
        if (!layers) return; // on a slow connection, wait for the frames
        time.index += 1;
        if (time.index === last) pause();
        show();
      }, calm ? 1000 : Math.max(90, Math.min(500, 5000 / last)));
      show();
    }

    async function share() {
      const setting = new URLSearchParams(controls.map((c) => [c.name, c.printed[c.index]]));
      history.replaceState(null, "", `#${figure.id}?${setting}`);
      const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
      button("share").textContent = copied ? "Copied" : "In the address bar";
      setTimeout(() => (button("share").textContent = "Copy link"), 2000);
    }

    const actions = {
      play: () => (timer ? (pause(), show()) : play()),
      reset: () => (pause(), form.reset(), show()),
      share,
      fullscreen() {
        if (document.fullscreenElement) return document.exitFullscreen();
        topBeforeFullscreen = figure.getBoundingClientRect().top;
        figure.requestFullscreen();
      },
    };
    for (const [action, run] of Object.entries(actions)) button(action)?.addEventListener("click", run);
    button("fullscreen").hidden = !document.fullscreenEnabled;
    figure.addEventListener("fullscreenchange", () => {
      button("fullscreen").textContent = document.fullscreenElement ? "Leave full screen" : "Full screen";
      // The page behind may have scrolled or reflowed.
      if (!document.fullscreenElement) scrollBy(0, figure.getBoundingClientRect().top - topBeforeFullscreen);
    });
    form.querySelectorAll("[type=range]").forEach(holdValueWhileScrolling);
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", (event) => {
      if (event.target.closest("[data-play]")) pause();
      figure.classList.add("moved");
      show();
    });
    new IntersectionObserver(([entry]) => (entry.isIntersecting ? load() : pause()), {
      rootMargin: "800px",
    }).observe(figure);
    if (!isAtStart()) show(); // a control was moved before this script ran

    return {
      receive(frames) {
        layers = frames;
        figure.classList.add("ready");
        if (timer) button("play").textContent = "Pause";
        show();
      },
      set(query) {
        const setting = new URLSearchParams(query);
        pause();
        if (!query.startsWith("&")) form.reset();
        for (const c of controls) {
          const index = c.printed.indexOf(setting.get(c.name)?.replace("−", "-"));
          if (index >= 0) c.index = index;
        }
        show();
      },
    };
  }

  function openLinkedSetting() {
    const [name, setting] = location.hash.slice(1).split("?");
    if (!setting || !explorers.has(name)) return;
    const figure = document.getElementById(name);
    showSetting(figure, setting);
    figure.scrollIntoView({ block: figure.offsetHeight > innerHeight ? "start" : "center" });
  }

  function start() {
    for (const figure of document.querySelectorAll("figure.explorer")) {
      explorers.set(figure.id, explorer(figure));
    }
    addEventListener("hashchange", openLinkedSetting);
    // A second click on the same link changes no address, but should bring its setting back.
    addEventListener("click", ({ target }) => target.closest?.("a")?.href === location.href && openLinkedSetting());
    openLinkedSetting();
  }
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", start);
  else start();
})();
