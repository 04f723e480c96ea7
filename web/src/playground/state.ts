/** Points and settings, and the text that links and saved work hold. See docs/playground.md. */

export type Point = [x: number, y: number, label: number];

export interface Settings {
  method: string;
  rate: number;
  batch: number;
  l2: number;
  degree: number;
  validation: number;
}
export type NumericSetting = Exclude<keyof Settings, "method">;

export interface PointSet {
  points: Point[];
  /** The two axes, then classes 0 and 1. */
  names: string[];
}

/** Arrays are replaced and never mutated, so identity shows what has changed. */
export interface State extends PointSet {
  /** The preset that the points came from, or FILE_DATA. */
  data: string;
  settings: Settings;
  epoch: number;
}

/** What the build computed in Python. */
export interface Config {
  presets: Record<string, PointSet>;
  defaults: { data: string; settings: Settings; epoch: number };
  maxCoordinate: number;
  maxPointCount: number;
  maxEpoch: number;
  maxFileMegabytes: number;
}

export const FILE_DATA = "file";
const VERSION = "1";
const POINT_LENGTH = 5;
const MAX_NAME_LENGTH = 40;
const MAX_TEXT_LENGTH = 14_000;

export const config: Config = JSON.parse(
  document.querySelector("#playground-config")?.textContent ?? "",
);

const isIntegerIn = (low: number, high: number) => (value: number) =>
  Number.isInteger(value) && value >= low && value <= high;
const VALIDATORS: Record<NumericSetting | "epoch", (value: number) => boolean> = {
  rate: (value) => value >= 1e-6 && value <= 1000,
  batch: isIntegerIn(0, config.maxPointCount),
  l2: (value) => value === 0 || (value >= 1e-6 && value <= 1000),
  degree: isIntegerIn(1, 6),
  validation: (value) => value >= 0 && value <= 0.5,
  epoch: isIntegerIn(0, config.maxEpoch),
};

export function getPreset(name: string): PointSet & { data: string } {
  const preset = Object.hasOwn(config.presets, name) && config.presets[name];
  if (!preset) throw new Error("names points that the playground does not have");
  return { ...preset, data: name };
}

export const DEFAULT_STATE: State = { ...config.defaults, ...getPreset(config.defaults.data) };

export function truncateName(name: string): string {
  return name.slice(0, MAX_NAME_LENGTH);
}

function encodePoints(points: Point[]): string {
  const encode = (value: number) => (value + config.maxCoordinate).toString(36).padStart(2, "0");
  return points.map(([x, y, label]) => encode(x) + encode(y) + label).join("");
}

function decodePoints(text: string, count: number): Point[] {
  if (count > config.maxPointCount) {
    throw new Error(`has more than the limit of ${config.maxPointCount} points`);
  }
  const decode = (digits: string) => Number.parseInt(digits, 36) - config.maxCoordinate;
  const points = [...text.matchAll(/(\w\w)(\w\w)([01])/gy)].map(
    ([, x = "", y = "", label]): Point => [decode(x), decode(y), Number(label)],
  );
  const isOnPlot = points.flat().every((value) => Math.abs(value) <= config.maxCoordinate);
  if (points.length !== count || text.length !== count * POINT_LENGTH || !isOnPlot) {
    throw new Error("is damaged or was cut short");
  }
  return points;
}

/** The points come last, after their count, so that truncation is detected. */
export function encodeState({ data, settings, epoch, points, names }: State): string {
  const query = new URLSearchParams({ v: VERSION, data });
  for (const [key, value] of Object.entries({ ...settings, epoch })) query.set(key, `${value}`);
  if (data === FILE_DATA) for (const name of names) query.append("name", name);
  const text = encodePoints(points);
  if (data === FILE_DATA || text !== encodePoints(getPreset(data).points)) {
    query.set("n", `${points.length}`);
    query.set("points", text);
  }
  return query.toString();
}

/** Throws an error whose message completes the sentence "This link ...". */
export function decodeState(text: string): State {
  if (text.length > MAX_TEXT_LENGTH) {
    throw new Error(`is too long: the limit is ${config.maxPointCount} points`);
  }
  const query = new URLSearchParams(text);
  if (query.get("v") !== VERSION) throw new Error("is damaged, or is from a newer edition");
  const data = query.get("data") ?? config.defaults.data;
  const pointSet: PointSet =
    data === FILE_DATA
      ? { points: [], names: query.getAll("name").map(truncateName) }
      : getPreset(data);
  if (data === FILE_DATA || query.has("n") || query.has("points")) {
    pointSet.points = decodePoints(query.get("points") ?? "", Number(query.get("n") || Number.NaN));
  }
  const values = { ...config.defaults.settings, epoch: config.defaults.epoch };
  for (const [key, isValid] of Object.entries(VALIDATORS)) {
    if (!query.has(key)) continue;
    const value = Number(query.get(key) || Number.NaN);
    if (!isValid(value)) throw new Error(`has a value for “${key}” that cannot be used`);
    values[key as keyof typeof VALIDATORS] = value;
  }
  values.method = query.get("method") ?? values.method;
  if (!["sgd", "newton"].includes(values.method)) throw new Error("names an unknown method");
  const { epoch, ...settings } = values;
  return { ...pointSet, data, settings, epoch };
}
