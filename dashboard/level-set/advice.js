/** @file Whether a level set campaign should go on, and what could still hide between its readings. */

/** @import { Axis, HiddenSpot, LevelSet, LevelSetSummary } from "../api/types.js" */

import { advice } from "../campaign/advice.js";
import { formatCoordinate, formatPoint } from "../campaign/points.js";
import { stopWords } from "../campaign/words.js";
import { axesOf } from "../map/axis.js";
import { formatExact, formatNumber, roundRange, withUnit } from "../ui/format.js";
import { notice } from "../ui/parts.js";
import { html } from "../ui/screen.js";

/**
 * @param {LevelSet} campaign
 * @param {LevelSetSummary} summary
 * @param {unknown} reportButton Shown once a stop is advised.
 */
export function levelSetAdvice(campaign, summary, reportButton) {
  if (campaign.observation_count === 0)
    return notice("plain", "Ready", "Ask for a point, measure it, and enter the reading.");
  const { stop, hidden_spot } = summary;
  return advice(
    summary,
    stopWords(stop) ?? { headline: "Keep measuring", detail: "" },
    html`<p class="muted">${hiddenSpot(hidden_spot, axesOf(campaign))}</p>${stop.recommended ? reportButton : ""}`,
  );
}

/**
 * @param {HiddenSpot} spot A summary that an earlier release stored has only its centre.
 * @param {Axis[]} axes
 */
function hiddenSpot({ center, radius, range_by_axis }, axes) {
  if (radius === 0) return "";
  const ranges = new Map(Object.entries(range_by_axis ?? {}));
  if (ranges.size === 0)
    return `A spot could still hide in the widest gap between readings, around ${formatPoint(center, axes)}.`;
  const sides = axes
    .filter(({ name }) => name in center)
    .map((axis) => ({ axis, range: ranges.get(axis.name) }));
  const size = sides.flatMap(({ axis, range }) => (range ? width(range, axis) : [])).join(" by ");
  const place = sides.map(({ axis, range }) => {
    const extent = range ? span(range, axis) : formatCoordinate(center[axis.name], axis);
    return `${axis.name} ${withUnit(extent, axis.unit)}`;
  });
  return `A spot ${size && `as wide as ${size} `}could still hide in the widest gap between readings, at ${place.join(", ")}.`;
}

/**
 * @param {number[]} range It starts above its end if it crosses the seam of a periodic axis.
 * @param {Axis} axis
 */
function width([from, to], { period, unit }) {
  if (from === to) return [];
  return withUnit(formatNumber(to - from + (from > to ? (period ?? 0) : 0), 2), unit);
}

/**
 * @param {number[]} range
 * @param {Axis} axis
 */
function span([from, to], axis) {
  if (from === to) return formatCoordinate(from, axis);
  if (axis.letters)
    return `from ${[Math.ceil(from), Math.floor(to)].map((row) => formatCoordinate(row, axis)).join(" to ")}`;
  const [low = from, high = to] = d3.extent(
    axis.values?.map(Number) ?? [axis.min ?? from, axis.max ?? to],
  );
  // Rounding must not carry an end past the axis's own.
  const [start, end] = roundRange([from, to]).map((at) =>
    formatExact(Math.min(Math.max(at, low), high)),
  );
  return `from ${start} ${from > to ? "round to" : "to"} ${end}`;
}
