// Times the playground from inside the page. A message posted from an animation frame is
// delivered once that frame's style, layout and paint are done.
const figure = document.querySelector("figure.playground");
let lastMoveTime = 0;
addEventListener("pointermove", () => (lastMoveTime = performance.now()), true);

function waitForPaint() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(performance.now() - lastMoveTime);
    requestAnimationFrame(() => port2.postMessage(null));
  });
}

function waitForAttribute(name) {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => resolve(observer.disconnect()));
    observer.observe(figure, { attributeFilter: [name] });
  });
}

window.watchNextPaint = () => {
  window.nextPaint = waitForAttribute("data-weights").then(waitForPaint);
};

// The figure is busy until it has drawn a frame for the latest position.
window.measureBacklog = async () => {
  while (figure.ariaBusy) await waitForAttribute("aria-busy");
  return waitForPaint();
};
