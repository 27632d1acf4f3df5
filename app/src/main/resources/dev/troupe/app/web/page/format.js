// Numbers and times for people.

const WHOLE = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const TINY = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const CLOCK = new Intl.DateTimeFormat("en", { timeStyle: "medium", hourCycle: "h23" });
const DAY = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

/** @param {number} value */
export const number = (value) => WHOLE.format(value);

/** @param {number} value */
export const compact = (value) => COMPACT.format(value);

/** @param {string} time */
export const clock = (time) => CLOCK.format(new Date(time));

/** @param {string} time */
export const day = (time) => DAY.format(new Date(time));

/**
 * Shows the line breaks and tabs in a file's name, which would look like spaces.
 * @param {string} path
 */
export const fileName = (path) => path.replaceAll("\r", "<U+000D>").replaceAll("\n", "<U+000A>").replaceAll("\t", "<U+0009>");

/** @param {Usage} usage */
export const tokens = (usage) => usage.input_tokens + usage.output_tokens;

/** @param {Counts} counts */
export const sum = (counts) => Object.values(counts).reduce((total, each) => total + each, 0);

/**
 * @param {number} value
 * @param {string} noun
 */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/**
 * @param {number} part
 * @param {number} whole
 */
export const percent = (part, whole) => (whole ? (100 * part) / whole : 0);

/** @param {Usage} usage */
export const cacheRate = (usage) => `${Math.round(percent(usage.cached_tokens, usage.input_tokens))}%`;

/** @param {number | null} amount null if a price is unknown */
export function dollars(amount) {
  return amount === null || (amount > 0 && amount < 0.01) ? exactDollars(amount) : `$${amount.toFixed(2)}`;
}

/**
 * Gives hundredths of a cent, and more digits for an amount that would look like nothing.
 * @param {number | null} amount null if a price is unknown
 */
export function exactDollars(amount) {
  if (amount === null) return "unknown";
  return `$${amount > 0 && amount < 0.0001 ? TINY.format(amount) : amount.toFixed(4)}`;
}

/** @param {number} millis */
export function duration(millis) {
  const seconds = Math.round(millis / 1000);
  if (millis < 10_000) return `${Math.round(millis / 100) / 10}s`;
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes}m${seconds % 60 ? ` ${seconds % 60}s` : ""}`;
  return `${Math.floor(minutes / 60)}h${minutes % 60 ? ` ${minutes % 60}m` : ""}`;
}
