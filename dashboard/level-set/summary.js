/** @file The headline figures of a level set campaign, and its advice on stopping. */

/** @import { Axis, HiddenSpot, LevelSet, LevelSetSummary } from "../api/types.js" */

import { formatCoordinate, formatPoint } from "../campaign/points.js";
import { stopTone, stopWords } from "../campaign/words.js";
import { axesOf } from "../map/axis.js";
import { formatCount, formatExact, formatShare, roundRange } from "../ui/format.js";
import { figures, notice } from "../ui/parts.js";

/**
 * An F1 is rounded down, so that it never seems to have reached a target that it has not.
 * @param {number} f1
 */
export function formatF1(f1) {
  return (Math.floor(100 * f1 + 1e-9) / 100).toFixed(2);
}

/**
 * @param {LevelSet} campaign
 * @param {LevelSetSummary} summary
 */
export function levelSetFigures(campaign, summary) {
  const { observation_count, budget, cell_count } = campaign;
  const [low, high] = summary.expected_f1_interval.map(formatF1);
  return figures([
    {
      label: "Measurements",
      value: String(observation_count),
      note: budget == null ? `for ${formatCount(cell_count, "cell")}` : `of a budget of ${budget}`,
    },
    {
      label: "Expected F1",
      value: formatF1(summary.expected_f1),
      note: `likely ${low} to ${high}`,
    },
    { label: "Undecided", value: formatShare(summary.undecided_share), note: "of the cells" },
    {
      label: "In the target",
      value: formatShare(summary.target_share),
      note: "of the cells, by estimate",
    },
    { label: "Prior benefit", ...priorBenefit(campaign, summary) },
  ]);
}

/**
 * @param {LevelSet} campaign
 * @param {LevelSetSummary} summary
 */
function priorBenefit({ priors }, { prior_benefit }) {
  if (priors.length === 0) return { value: "–", note: "there is no prior" };
  if (prior_benefit == null) return { value: "–", note: "not known yet" };
  return { value: formatShare(prior_benefit), note: "less prediction error" };
}

/**
 * Whether to go on, and what could still be hiding between the readings.
 * @param {LevelSet} campaign
 * @param {LevelSetSummary} summary
 */
export function levelSetAdvice(campaign, summary) {
  const { observation_count, target_f1 } = campaign;
  if (observation_count === 0)
    return notice("plain", "Ready", "Ask for a point, measure it, and type the reading.");
  const goal =
    target_f1 == null ? "no cell is undecided" : `the F1 is very likely ${target_f1} or more`;
  const { headline, detail } = stopWords(summary.stop) ?? {
    headline: "Keep measuring",
    detail: `You will be told when ${goal}, on enough readings to trust that.`,
  };
  return notice(
    stopTone(summary),
    headline,
    `${detail} ${hiddenSpot(summary.hidden_spot, axesOf(campaign))}`,
  );
}

/**
 * @param {HiddenSpot} spot A summary that an earlier release stored has only its centre.
 * @param {Axis[]} axes
 */
function hiddenSpot({ center, radius, range_by_axis }, axes) {
  if (radius === 0) return "";
  const ranges = new Map(Object.entries(range_by_axis ?? {}));
  const spans = axes
    .filter(({ name }) => name in center)
    .map((axis) => {
      const range = ranges.get(axis.name);
      return `${axis.name} ${range ? span(range, axis) : formatCoordinate(center[axis.name], axis)}`;
    });
  const place = ranges.size > 0 ? `at ${spans.join(", ")}` : `around ${formatPoint(center, axes)}`;
  return `A feature could still hide in the widest gap between readings, ${place}.`;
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
