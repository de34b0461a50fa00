/** @file The figures behind a level set campaign's answer. */

/** @import { LevelSet, LevelSetSummary } from "../api/types.js" */

import { axesOf } from "../map/axis.js";
import { formatCount, formatNumber, withUnit } from "../ui/format.js";
import { facts } from "../ui/parts.js";
import { formatShare } from "../ui/share.js";

/**
 * @param {LevelSet} campaign
 * @param {LevelSetSummary} summary
 */
export function levelSetFigures(campaign, summary) {
  const { observation_count, budget, cell_count } = campaign;
  const [low, high] = summary.expected_f1_interval.map(formatF1);
  const among =
    budget == null ? `for ${formatCount(cell_count, "cell")}` : `of a budget of ${budget}`;
  return facts([
    ["Measurements", `${observation_count}, ${among}`],
    ["Prior saves", priorSaving(summary)],
    ["Undecided", `${formatShare(summary.undecided_share)} of the cells`],
    ["Smallest feature", smallestFeature(campaign, summary)],
    ["Expected F1", `${formatF1(summary.expected_f1)}, likely ${low} to ${high}`],
  ]);
}

/**
 * An F1 is rounded down, so that it never seems to have reached a target that it has not.
 * @param {number} f1
 */
function formatF1(f1) {
  return (Math.floor(100 * f1 + 1e-9) / 100).toFixed(2);
}

/** @param {LevelSetSummary} summary */
function priorSaving({ prior_benefit }) {
  if (prior_benefit == null) return "";
  return prior_benefit > 0
    ? `roughly ${formatShare(prior_benefit)} of the readings`
    : "no readings";
}

/**
 * @param {LevelSet} campaign
 * @param {LevelSetSummary} summary
 */
function smallestFeature(campaign, summary) {
  const widths = new Map(Object.entries(summary.smallest_feature ?? {}));
  const digits = campaign.smallest_feature == null ? 2 : 10;
  const along = axesOf(campaign).flatMap(({ name, unit }) => {
    const width = widths.get(name);
    return width === undefined ? [] : `${withUnit(formatNumber(width, digits), unit)} in ${name}`;
  });
  return along.join(", ");
}
