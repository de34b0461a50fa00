/** @file Places values along an axis of a chart, and chooses its ticks. */

/** @import { Interval } from "../api/types.js" */

import { formatNumber } from "../ui/format.js";
import { formatExactShare } from "../ui/share.js";

/** About the width of a character in a tick's label. */
export const CHARACTER_WIDTH = 6.8;
const LONGEST_LABEL = 16;
/** An axis of shares reaches at least this one, however small they are. */
const LEAST_TOP_SHARE = 0.05;

/**
 * What an axis shows.
 * @typedef {object} Dimension
 * @property {string} name
 * @property {Interval} extent
 * @property {boolean} [isLog]
 * @property {boolean} [isReversed] Whether it runs from the top down, or from the right.
 * @property {boolean} [isWhole] Whether ticks fall only on whole numbers.
 * @property {number[]} [stops] Where the ticks go, if not on round numbers.
 * @property {(value: number) => string} [label]
 */

/**
 * @typedef {object} Scale
 * @property {string} name
 * @property {(value: number) => number} place From a value to a pixel.
 * @property {(pixel: number) => number} valueAt
 * @property {{ at: number, label: string }[]} ticks
 */

/**
 * @param {Dimension} dimension
 * @param {Interval} pixels
 * @param {number} spacing The usual distance between ticks.
 * @returns {Scale}
 */
export function makeScale(
  { name, extent, isLog, isReversed, isWhole, stops, label },
  pixels,
  spacing,
) {
  const place = (isLog ? d3.scaleLog() : d3.scaleLinear())
    .domain(extent)
    .range(isReversed ? pixels.toReversed() : pixels);
  const count = Math.max(3, Math.abs(pixels[1] - pixels[0]) / spacing);
  const round = isLog ? logTicks(extent, count) : d3.ticks(...extent, count);
  const ticks = (stops ?? round.filter((value) => !isWhole || Number.isInteger(value))).map(
    (value) => ({
      at: place(value),
      label: shorten(label?.(value) ?? formatNumber(value, 12), LONGEST_LABEL),
    }),
  );
  return { name, place, valueAt: place.invert, ticks };
}

/**
 * Powers of ten, with their doubles and halves where there is room.
 * @param {Interval} extent
 * @param {number} count
 */
function logTicks([low, high], count) {
  const decades = Math.log10(high / low);
  if (decades < 1) return d3.ticks(low, high, count);
  const leads = 2 * decades < count + 1 ? [1, 2, 5] : [1];
  const powers = d3.range(Math.floor(Math.log10(low)), Math.log10(high) + 1);
  const ticks = powers.flatMap((power) => leads.map((lead) => Number(`${lead}e${power}`)));
  return ticks.filter((tick) => tick >= low && tick <= high);
}

/**
 * The interval that holds some values, with a share of it to spare at each end. It is never empty.
 * @param {Iterable<number>} values
 * @param {{ spare?: number, isLog?: boolean }} [options]
 * @returns {Interval}
 */
export function extentOf(values, { spare = 0, isLog = false } = {}) {
  const [low = 1, high = 1] = d3.extent(values);
  if (low === high) {
    const room = Math.abs(low) / 10 || 1;
    return [low - room, high + room];
  }
  if (isLog) return [low / (high / low) ** spare, high * (high / low) ** spare];
  return [low - spare * (high - low), high + spare * (high - low)];
}

/**
 * An axis in percent, from none to above the highest of some shares.
 * @param {(number | null | undefined)[]} shares
 * @returns {Dimension}
 */
export function shareDimension(shares) {
  const highest = Math.max(LEAST_TOP_SHARE, d3.max(shares, (share) => share) ?? 0);
  return { name: "", extent: d3.nice(0, highest, 4), label: formatExactShare };
}

/**
 * @param {string} text
 * @param {number} length
 */
export function shorten(text, length) {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}
