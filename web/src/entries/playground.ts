import { selectElement } from "../dom";
import { watchChallenges } from "../playground/challenges";
import { watchFileInput } from "../playground/own-file";
import { Playground } from "../playground/playground";
import { watchSharing } from "../playground/sharing";

const figure = selectElement(document, "figure.playground");
const isEmbedded = window.top !== window;
if (isEmbedded) {
  document.documentElement.classList.add("embedded");
  document.documentElement.dataset.theme = "light";
  // A presenter's remote must still turn the slides after a click has moved focus into the frame.
  addEventListener("keydown", (event) => {
    const method = { PageDown: "next", PageUp: "prev" }[event.key];
    if (!method) return;
    event.preventDefault();
    parent.postMessage(JSON.stringify({ method }), "*");
  });
}
figure.classList.add("ready");
for (const element of figure.querySelectorAll("[inert]")) element.removeAttribute("inert");
const playground = new Playground(figure, isEmbedded);
watchChallenges(figure);
watchSharing(playground);
watchFileInput(playground);
