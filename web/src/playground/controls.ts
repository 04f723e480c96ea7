/** The method buttons and the sliders, which map a position to a setting and back. */

import { selectElement } from "../dom";
import { updateText } from "./frame";
import type { NumericSetting, Settings } from "./state";

interface Scale {
  toValue(position: number): number;
  toPosition(value: number): number;
  format(value: number): string;
}

const BATCH_SIZES = [1, 2, 5, 10, 25, 50, 100];
const NO_L2_POSITION = -5;
const toPowerOfTen = (position: number) => Number((10 ** position).toPrecision(2));
const LINEAR = { toValue: Number, toPosition: Number, format: String };
const SCALES: Record<NumericSetting, Scale> = {
  rate: { toValue: toPowerOfTen, toPosition: Math.log10, format: String },
  batch: {
    toValue: (position) => BATCH_SIZES[position] ?? 0,
    toPosition: (value) => (value ? BATCH_SIZES.findLastIndex((size) => size <= value) : 99),
    format: (value) => `${value || "all"}`,
  },
  l2: {
    toValue: (position) => (position > NO_L2_POSITION ? toPowerOfTen(position) : 0),
    toPosition: (value) => Math.max(Math.log10(value), NO_L2_POSITION),
    format: (value) =>
      value && value < 0.001 ? value.toExponential(0).replace("-", "−") : `${value}`,
  },
  degree: LINEAR,
  validation: { ...LINEAR, format: (value) => `${Math.round(100 * value)}%` },
};

export function watchControls(form: HTMLElement, onChange: (change: Partial<Settings>) => void) {
  form.addEventListener("input", ({ target }) => {
    const { name, value, valueAsNumber } = target as HTMLInputElement;
    if (name === "method") onChange({ method: value });
    else onChange({ [name]: SCALES[name as NumericSetting].toValue(valueAsNumber) });
  });
}

export function showSettings(form: HTMLElement, settings: Settings): void {
  selectElement<HTMLInputElement>(form, `[value=${settings.method}]`).checked = true;
  for (const [name, scale] of Object.entries(SCALES)) {
    const input = selectElement<HTMLInputElement>(form, `[name=${name}]`);
    const value = settings[name as NumericSetting];
    // Several positions round to one value, and resetting the position would trap the arrow keys.
    if (scale.toValue(input.valueAsNumber) !== value) input.value = `${scale.toPosition(value)}`;
    input.disabled = settings.method === "newton" && ["rate", "batch"].includes(name);
    input.setAttribute("aria-valuetext", scale.format(value));
    updateText(selectElement(form, `[name=${name}] + .value`), scale.format(value));
  }
}
