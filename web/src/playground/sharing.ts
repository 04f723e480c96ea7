/** The Copy link button. A link never holds code, and holds a file's points only on request. */

import { selectElement } from "../dom";
import type { Playground } from "./playground";
import { encodeState, FILE_DATA, getPreset } from "./state";

export function watchSharing(playground: Playground): void {
  const { figure } = playground;
  const consent = selectElement<HTMLInputElement>(figure, "[name=share-file]");
  const field = selectElement<HTMLInputElement>(figure, "[name=link]");
  selectElement(figure, "[data-action=share]").addEventListener("click", async () => {
    const isWithheld = playground.state.data === FILE_DATA && !consent.checked;
    consent.checked = false; // consent covers one link
    const url = new URL(location.href);
    url.hash = encodeState({ ...playground.state, ...(isWithheld && getPreset("blank")) });
    field.value = url.href;
    field.hidden = false;
    field.select();
    const isCopied = await navigator.clipboard?.writeText(url.href).then(
      () => true,
      () => false,
    );
    const contents = isWithheld
      ? "the settings, but not your file’s points"
      : "the points and settings";
    playground.showMessage(`${isCopied ? "Copied" : "Copy the link below"}. It holds ${contents}.`);
  });
}
