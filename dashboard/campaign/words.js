/** @file How a campaign, its aim and its stopping advice are put into words. */

/** @import { CalibrationSummary, Campaign, LevelSetSummary, Stop, StopReason } from "../api/types.js" */

import { formatExact } from "../ui/format.js";

/** @type {Record<StopReason, { headline: string, detail: string }>} */
const REASONS = {
  exhausted: {
    headline: "Nothing left to measure",
    detail: "Every point that can be reached has a reading.",
  },
  budget: {
    headline: "Budget used",
    detail: "No more points are handed out unless the budget is raised.",
  },
  all_open: {
    headline: "Waiting for answers",
    detail: "All the points that are left have been handed out.",
  },
  target_f1: {
    headline: "You can stop",
    detail: "The map very likely has the F1 that you asked for.",
  },
  decided: { headline: "You can stop", detail: "Every cell is decided." },
  converged: {
    headline: "You can stop",
    detail: "The data, and no longer the emulator, limit the answer.",
  },
  at_bound: {
    headline: "Stopped by a bound",
    detail: "More runs will not help while a bound cuts the posterior off.",
  },
  no_fit: {
    headline: "No fit",
    detail: "More runs will not help: no one set of parameters explains the data.",
  },
};

/**
 * @param {Stop | undefined} stop
 * @returns {{ headline: string, detail: string } | undefined} Nothing while measuring should go on.
 */
export function stopWords(stop) {
  return stop?.reason ? REASONS[stop.reason] : undefined;
}

/**
 * Whether stopping is good news. Running out of budget or of points does not make an answer good.
 * @param {LevelSetSummary | CalibrationSummary} summary
 */
export function stopTone(summary) {
  const { recommended, reason } = summary.stop;
  if (!recommended) return "plain";
  if (reason === "at_bound" || reason === "no_fit") return "warning";
  if (reason !== "budget" && reason !== "exhausted") return "good";
  return "emulator_limited" in summary && summary.emulator_limited ? "warning" : "plain";
}

/** @param {Campaign} campaign */
export function nameOf({ name, id }) {
  // Ids start with the time, so it is their ends that differ.
  return name || `Campaign ${id.slice(-6)}`;
}

/** @param {Campaign} campaign */
export function aimOf(campaign) {
  if (campaign.kind === "calibration") return `Calibration of ${campaign.axes.join(", ")}`;
  const threshold = [campaign.threshold].flat().map(formatExact);
  const joint = campaign.side === "between" ? " and " : " to ";
  return `Where the value is ${campaign.side} ${threshold.join(joint)}, over ${campaign.axes.join(", ")}`;
}
