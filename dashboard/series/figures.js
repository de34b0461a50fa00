/** @file The headline figures of a series. */

/** @import { Sample, Series } from "../api/types.js" */

import { formatCount } from "../ui/format.js";
import { figures } from "../ui/parts.js";

/** The readings that a campaign needs fall as the series learns, so only the latest tell. */
const RECENT_CAMPAIGNS = 10;

/**
 * @param {Series} series
 * @param {Sample[]} samples
 */
export function seriesFigures(series, samples) {
  return figures([
    {
      label: "Samples",
      value: String(samples.length),
      note: `${series.excluded_count || "none"} excluded`,
    },
    ...(series.require ? [verdicts(samples)] : []),
    unusual(samples),
    ...readingsUsed(samples),
  ]);
}

/** @param {Sample[]} samples */
function verdicts(samples) {
  const [passed, failed] = ["pass", "fail"].map(
    (outcome) => samples.filter(({ verdict }) => verdict === outcome).length,
  );
  const open = samples.length - passed - failed;
  const note = `${failed || "none"} failed${open > 0 ? `, ${open} with no verdict` : ""}`;
  return { label: "Passed", value: String(passed), note };
}

/** @param {Sample[]} samples */
function unusual(samples) {
  if (samples.every((sample) => sample.unusual == null))
    return { label: "Unusual", value: "–", note: "not yet known" };
  const count = samples.filter((sample) => sample.unusual).length;
  return { label: "Unusual", value: String(count), note: "unlike the other samples" };
}

/** @param {Sample[]} samples */
function readingsUsed(samples) {
  const recent = samples.filter(({ campaign }) => campaign).slice(-RECENT_CAMPAIGNS);
  if (recent.length === 0) return [];
  const median = d3.median(recent, ({ readings }) => readings);
  const note =
    recent.length === 1
      ? "in the last campaign"
      : `median of the last ${formatCount(recent.length, "campaign")}`;
  return [{ label: "Readings a sample", value: String(median), note }];
}
