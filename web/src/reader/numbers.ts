/** Parses a number, or a list of numbers, as people type them. */

/** The message is for the reader. */
export class NumberFormatError extends Error {
  constructor(
    message: string,
    readonly isAmbiguous = false,
  ) {
    super(message);
  }
}

const DECIMAL = String.raw`[-+]?(?:\d+(?:[.,]\d+|\.)?|[.,]\d+)(?:e[-+]?\d+)?`;
const NUMBER = new RegExp(`^(${DECIMAL})(?:/(${DECIMAL}))?(%?)$`);
const MIXED_NUMBER = /(?<![\d./])(\d+) (\d+)\/(\d+)/g;
const SEPARATOR = / ?; ?|,? (?:and|to) | ?, | ,?/;

/** `expectedCount` decides whether "2,5" and "2 1/2" are one number or two. */
export function parseNumbers(typed: string, expectedCount: number): number[] {
  let text = normalizeText(typed);
  if (text.split(SEPARATOR).length > expectedCount) {
    text = text.replace(
      MIXED_NUMBER,
      (_, whole, numerator, denominator) =>
        `${whole * denominator + Number(numerator)}/${denominator}`,
    );
  }
  if (expectedCount === 2) text = text.replace(/(?<=[\d%])(?:-| - )(?=[\d.])/, ";"); // a range
  const tokens = text.replace(/([-+]) /g, "$1").split(SEPARATOR);
  const hasDecimalCommas =
    tokens.length >= expectedCount && tokens.every((token) => NUMBER.test(token));
  return (hasDecimalCommas ? tokens : tokens.flatMap((token) => token.split(","))).map(parseNumber);
}

function normalizeText(typed: string): string {
  return typed
    .replace(/[²³¹⁰-₟]/g, "^") // NFKC would turn 10² into 102
    .replace(/(?<=\d)(?=[¼-¾⅐-⅞])/g, " ") // and 1½ into 11/2
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Cf}/gu, "")
    .replace(/[\p{Pd}−]/gu, "-")
    .replace(/\s+/g, " ")
    .replace(/ ?[/⁄÷] ?/g, "/")
    .replace(/ ?(%|per ?cent)/g, "%")
    .replace(/(?<=\d)·(?=\d)/g, ".")
    .trim()
    .replace(/^([a-z]\w* ?)?[=≈~] ?/, "")
    .replace(/ ?(°[cf]?|degrees)?\.?$/, "")
    .replace(/^(np\.array)?[[({ ]+|,?[\])} ]*$/g, "");
}

function parseNumber(token: string): number {
  const [, numerator, denominator = "1", percent] = NUMBER.exec(token) ?? [];
  const value = parseDecimal(numerator ?? "NaN") / parseDecimal(denominator) / (percent ? 100 : 1);
  if (!Number.isFinite(value)) {
    throw new NumberFormatError("That could not be read. Type numbers such as −1.5, 3/4 or 20%.");
  }
  return Number(value.toPrecision(15)); // 7.3% would be 0.07299999999999999
}

function parseDecimal(text: string): number {
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    const readings = `${text.replace(",", ".")} or ${text.replace(",", "")}`;
    throw new NumberFormatError(`${text} could mean ${readings}. Type the one you mean.`, true);
  }
  return Number(text.replace(",", "."));
}
