/** @file Shares as percentages, never rounded on to or past a figure that matters. */

/** @import { Interval } from "../api/types.js" */

import { parseDecimal } from "./decimal.js";

/** Beyond this many decimals, a share is only said to be under or over something. */
const MOST_DECIMALS = 2;
/** An interval narrower than this needs a decimal to show its width. */
const NARROW = 0.02;

/**
 * A chance or a rough share, in whole percent.
 * @param {number} share
 */
export function formatShare(share) {
  return `${digitsOf(share, [0], [])}%`;
}

/**
 * A share that people act on, and the interval around it.
 * @param {number} share
 * @param {{ interval?: Interval | null, limit?: number }} [context] The share and both ends are
 *   written on their own side of `limit`.
 * @returns {{ share: string, range: string | undefined }} No range if it has no width to show.
 */
export function formatFineShare(share, { interval, limit } = {}) {
  const isNarrow = Boolean(interval && interval[1] - interval[0] < NARROW);
  const fewest = isNarrow || Math.min(share, 1 - share) < 0.1 ? 1 : 0;
  const decimals = Array.from({ length: MOST_DECIMALS - fewest + 1 }, (_, more) => fewest + more);
  const [middle, low, high] = [share, ...(interval ?? [])].map((one) =>
    digitsOf(one, decimals, limit === undefined ? [] : [limit]),
  );
  return { share: `${middle}%`, range: low === high ? undefined : `${low} to ${high}%` };
}

/**
 * A share that a user gave, with all its digits.
 * @param {number} share
 */
export function formatExactShare(share) {
  return `${percentOf(share)}%`;
}

/** @param {string} typed A percentage, with or without its sign. */
export function parseShare(typed) {
  const percent = parseDecimal(typed.replace(/%\s*$/, ""));
  if (percent < 0 || percent > 100) throw new Error("A percentage runs from 0 to 100.");
  // 1.1 / 100 is 0.011000000000000001.
  return Number((percent / 100).toPrecision(15));
}

/**
 * The first rounding that stays on the share's own side of none, of all, and of each limit.
 * @param {number} share
 * @param {number[]} decimals To try, from the fewest.
 * @param {number[]} limits
 */
function digitsOf(share, decimals, limits) {
  const percent = percentOf(share);
  const marks = [0, 1, ...limits].map(percentOf);
  const crossedBy = (/** @type {number} */ rounded) =>
    marks.find((mark) => Math.sign(rounded - mark) !== Math.sign(percent - mark));
  const roundings = decimals.map((count) => Number(percent.toFixed(count)));
  const faithful = roundings.find((rounded) => crossedBy(rounded) === undefined);
  if (faithful !== undefined) return String(faithful);
  const [mark = 0, step] = [
    crossedBy(roundings[roundings.length - 1]),
    10 ** -Math.max(...decimals),
  ];
  if (mark === percent) return String(mark);
  if (mark === 0) return `<${step}`;
  if (mark === 100) return `>${100 - step}`;
  return `${percent < mark ? "<" : ">"}${mark}`;
}

/**
 * Without the dust of 100 × 0.07, which is 7.000000000000001.
 * @param {number} share
 */
export function percentOf(share) {
  return Number((100 * share).toPrecision(15));
}
