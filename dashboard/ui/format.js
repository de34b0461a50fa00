/** @file Writes numbers and times for people. */

/** @import { Coordinate } from "../api/types.js" */

/**
 * A number to some significant digits, with its whole part kept. Digits are never grouped, since
 * half the world reads a comma as a decimal mark.
 * @param {number} value
 * @param {number} digits
 */
export function formatNumber(value, digits = 4) {
  // JSON has null for a figure that overflowed.
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  const isExtreme = size !== 0 && (size < 1e-4 || size >= 1e9);
  const whole = isExtreme ? 0 : Math.trunc(size).toString().length;
  const rounded = Number(value.toPrecision(Math.max(digits, whole)));
  return (isExtreme ? rounded.toExponential() : rounded.toString()).replace(/^-/, "−");
}

/**
 * An estimate, to the second digit of its uncertainty.
 * @param {number} value
 * @param {number} sd
 */
export function roundEstimate(value, sd) {
  if (!Number.isFinite(value)) return value;
  const digits = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(sd)) + 2;
  return Number(value.toPrecision(Number.isFinite(digits) ? Math.min(Math.max(digits, 1), 15) : 6));
}

/**
 * @param {number} value
 * @param {number} sd
 */
export function formatEstimate(value, sd) {
  return formatNumber(roundEstimate(value, sd), 15);
}

/**
 * @param {number} value
 * @param {number} sd
 */
export function formatSpread(value, sd) {
  return `${formatEstimate(value, sd)}\u00a0±\u00a0${formatNumber(sd, 2)}`;
}

/**
 * What a user gave or must dial in, with all the digits that could matter.
 * @param {Coordinate} value
 */
export function formatExact(value) {
  return typeof value === "string" ? value : formatNumber(value, 10);
}

/**
 * An interval, with enough digits to tell its ends apart.
 * @param {number[]} ends
 */
export function roundRange(ends) {
  const width = Math.abs(ends[1] - ends[0]);
  return ends.map((end) => roundEstimate(end, Math.min(width, Math.abs(end))));
}

/** @param {number[]} ends */
export function formatRange(ends) {
  return roundRange(ends).map(formatExact).join(" to ");
}

/**
 * @param {string} amount
 * @param {string | null} [unit]
 */
export function withUnit(amount, unit) {
  return unit ? `${amount}\u00a0${unit}` : amount;
}

/**
 * The title of an axis, a column or a field.
 * @param {string} name
 * @param {string | null} [unit]
 */
export function titled(name, unit) {
  return unit ? `${name} (${unit})` : name;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function formatCount(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

const TIMES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} time */
export function formatDay(time) {
  return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** A time that names its zone. Any other would have to be guessed at. */
const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/;

/**
 * An instant in the reader's own zone, and any other text as it was told.
 * @param {string | number} time
 */
export function formatTime(time) {
  const instant =
    typeof time === "number" || INSTANT.test(time) ? new Date(time).getTime() : Number.NaN;
  return Number.isNaN(instant) ? String(time) : TIMES.format(instant);
}

/**
 * One of the server's messages, which start in lower case, as a sentence.
 * @param {string} message
 */
export function sentence(message) {
  const start = message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return /[.?]$/.test(start) ? start : `${start}.`;
}
