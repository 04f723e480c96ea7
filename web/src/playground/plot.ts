/** The points: drawn here, and edited by pointer, touch and keyboard, with or without Python. */

import { selectElement } from "../dom";
import { resizeChildren, updateAttribute, updateText } from "./frame";
import { config, type Point, type PointSet } from "./state";

const MOUSE_RADIUS = 9; // pixels from a point's centre within which a press grabs it
const TOUCH_RADIUS = 20;
const DRAG_THRESHOLD = 3;
const CROWDED_POINT_COUNT = 400;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

interface PlotOptions {
  /** `isFinal` is false during a drag, and true once the change should be saved. */
  onChange(points: Point[], isFinal: boolean): void;
  onMessage(text: string): void;
}

export class Plot {
  readonly #surface: HTMLElement;
  readonly #layer: Element;
  #points: Point[] = [];
  #names: string[] = [];
  #selectedIndex = -1;
  #drag?: { start: PointerEvent; point: Point; hasMoved: boolean };
  #wasPointPressed = false;

  constructor(
    readonly figure: HTMLElement,
    readonly options: PlotOptions,
  ) {
    const surface = selectElement(figure, ".plot");
    this.#surface = surface;
    this.#layer = selectElement(figure, ".points");
    surface.addEventListener("pointerdown", (event) => this.#startDrag(event));
    surface.addEventListener("pointermove", (event) => this.#continueDrag(event));
    surface.addEventListener("lostpointercapture", () => this.#endDrag());
    // A touch on a point drags it. Any other touch may scroll the page, so only a click adds.
    surface.addEventListener("touchstart", (event) => this.#drag && event.preventDefault());
    surface.addEventListener("click", (event) => {
      const { x, y } = this.#toPlot(event);
      const isOnPlot = Math.max(Math.abs(x), Math.abs(y)) <= config.maxCoordinate + 10;
      if (!this.#wasPointPressed && isOnPlot) this.#add(x, y);
    });
    surface.addEventListener("keydown", (event) => this.#handleKey(event));
    this.#getButton("relabel").addEventListener("click", () => this.#relabel());
    this.#getButton("delete").addEventListener("click", () => this.#delete());
  }

  draw({ points, names }: PointSet): void {
    for (const [index, element] of resizeChildren(this.#layer, "use", points.length).entries()) {
      const point = points[index];
      if (!point || point === this.#points[index]) continue;
      const [x, y, label] = point;
      const attributes = { "data-point": index, href: `#playground-class-${label}`, x, y: -y };
      for (const [name, value] of Object.entries(attributes)) {
        updateAttribute(element, name, `${value}`);
      }
    }
    for (const element of this.figure.querySelectorAll<HTMLElement>("[data-name-index]")) {
      updateText(element, names[Number(element.dataset.nameIndex)] ?? "");
    }
    this.#surface.classList.toggle("crowded", points.length > CROWDED_POINT_COUNT);
    this.#points = points;
    this.#names = names;
    this.#select(this.#selectedIndex);
  }

  markValidation(isValidation: boolean[]): void {
    for (const [index, element] of [...this.#layer.children].entries()) {
      element.toggleAttribute("data-validation", isValidation[index] ?? false);
    }
  }

  #getButton(action: string): HTMLButtonElement {
    return selectElement(this.figure, `[data-action=${action}]`);
  }

  #select(index: number): void {
    const point = this.#points[index];
    this.#selectedIndex = point ? index : -1;
    const ring = selectElement(this.figure, ".selection");
    updateAttribute(ring, "d", point ? `M${point[0] - 22} ${-point[1]}a22 22 0 1 1 0 .1` : "");
    this.#getButton("relabel").disabled = this.#getButton("delete").disabled = !point;
  }

  #getScale(): DOMMatrix {
    return (this.#layer as SVGGraphicsElement).getScreenCTM() ?? new DOMMatrix();
  }

  #toPlot({ clientX, clientY }: MouseEvent) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#getScale().inverse());
    return { x, y: -y };
  }

  #startDrag(event: PointerEvent): void {
    if (event.button !== 0 || this.#drag) return;
    const { x, y } = this.#toPlot(event);
    const distances = this.#points.map((point) => Math.hypot(point[0] - x, point[1] - y));
    const nearest = Math.min(...distances);
    const radius = event.pointerType === "mouse" ? MOUSE_RADIUS : TOUCH_RADIUS;
    const index = distances.lastIndexOf(nearest); // the last of equal points is drawn on top
    const point = nearest * this.#getScale().a <= radius ? this.#points[index] : undefined;
    this.#wasPointPressed = point !== undefined;
    if (!point) return;
    this.#select(index);
    this.#drag = { start: event, point, hasMoved: false };
    this.#surface.setPointerCapture(event.pointerId);
  }

  #continueDrag(event: PointerEvent): void {
    const drag = this.#drag;
    if (drag?.start.pointerId !== event.pointerId) return;
    const [dx, dy] = [event.pageX - drag.start.pageX, event.pageY - drag.start.pageY];
    drag.hasMoved ||= Math.hypot(dx, dy) > DRAG_THRESHOLD;
    if (!drag.hasMoved) return;
    const [x, y, label] = drag.point;
    const scale = this.#getScale().a;
    this.#replaceSelected(createPoint(x + dx / scale, y - dy / scale, label), false);
  }

  #endDrag(): void {
    if (this.#drag?.hasMoved) this.options.onChange(this.#points, true);
    this.#drag = undefined;
  }

  #replaceSelected(point: Point, isFinal = true): void {
    this.options.onChange(this.#points.with(this.#selectedIndex, point), isFinal);
  }

  #add(x: number, y: number): void {
    if (this.#points.length >= config.maxPointCount) {
      this.options.onMessage(`The limit is ${config.maxPointCount} points. Delete one first.`);
      return;
    }
    const label = Number(
      selectElement<HTMLInputElement>(this.figure, "[name=label]:checked").value,
    );
    this.#selectedIndex = this.#points.length;
    this.options.onChange([...this.#points, createPoint(x, y, label)], true);
  }

  #relabel(): void {
    const point = this.#points[this.#selectedIndex];
    if (point) this.#replaceSelected([point[0], point[1], 1 - point[2]]);
  }

  /** The last point takes the index, which decides validation, so that the others keep theirs. */
  #delete(): void {
    const [index, last] = [this.#selectedIndex, this.#points.at(-1)];
    if (index < 0 || !last) return;
    this.#surface.focus({ preventScroll: true }); // the button is about to be disabled
    this.#selectedIndex = -1;
    this.options.onChange(this.#points.with(index, last).slice(0, -1), true);
  }

  #handleKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const count = this.#points.length;
    const [x, y, label] = this.#points[this.#selectedIndex] ?? [0, 0, 0];
    const [arrow, key] = [ARROWS[event.key], event.key.toLowerCase()];
    if (arrow && this.#selectedIndex >= 0) {
      const distance = event.shiftKey ? 50 : 10;
      this.#replaceSelected(createPoint(x + arrow[0] * distance, y + arrow[1] * distance, label));
    } else if (arrow || key === "n") this.#select((this.#selectedIndex + 1) % count);
    else if (key === "p") this.#select((Math.max(this.#selectedIndex, 0) + count - 1) % count);
    else if (key === "a") this.#add(0, 0);
    else if (key === "l") this.#relabel();
    else if (key === "delete" || key === "backspace") this.#delete();
    else return;
    event.preventDefault();
    const point = this.#points[this.#selectedIndex];
    selectElement(this.figure, ".point-status").textContent = point
      ? `Point ${this.#selectedIndex + 1}: ${this.#names[2 + point[2]]} at ${point[0] / 100}, ${point[1] / 100}`
      : "No point is selected";
  }
}

function createPoint(x: number, y: number, label: number): Point {
  const limit = config.maxCoordinate;
  const clamp = (value: number) => Math.round(Math.max(-limit, Math.min(limit, value)));
  return [clamp(x), clamp(y), label];
}
