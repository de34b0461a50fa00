/** @file How a campaign, its aim and its stopping advice are put into words. */

/** @import { CalibrationSummary, Campaign, LevelSetSummary, Series, Stop, StopReason } from "../api/types.js" */

import { axesOf, axisTitle } from "../map/axis.js";
import { rulesOf } from "./outcomes.js";

export const STALLED = "No longer improving";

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
    detail: "The map is very likely as accurate as its goal demands.",
  },
  decided: { headline: "You can stop", detail: "Under 1% of the map is likely to be wrong." },
  verdict: { headline: "You can stop", detail: "The readings are enough for a verdict." },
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
 * What the server says when further readings have stopped improving the map.
 * @param {Stop | undefined} stop
 */
export function stallOf(stop) {
  return stop?.waiting_for?.find(({ code }) => code === "stalled");
}

/**
 * Whether stopping is good news. Running out of budget or of points does not make an answer good.
 * @param {LevelSetSummary | CalibrationSummary} summary
 */
export function stopTone(summary) {
  const { recommended, reason } = summary.stop;
  if (!recommended || ("verdict" in summary && summary.verdict === "fail")) return "plain";
  if (reason === "at_bound" || reason === "no_fit") return "warning";
  if (reason !== "budget" && reason !== "exhausted") return "good";
  return "emulator_limited" in summary && summary.emulator_limited ? "warning" : "plain";
}

/**
 * @param {{ name?: string | null, id: string }} named
 * @param {string} kind What to call it if it has no name.
 */
export function nameOf({ name, id }, kind = "Campaign") {
  // Ids start with the time, so it is their ends that differ.
  return name || `${kind} ${id.slice(-6)}`;
}

/** @param {Campaign | Series} campaign */
export function aimOf(campaign) {
  const names = campaign.axes.map((name) => axisTitle(name, axesOf(campaign)));
  if (campaign.kind === "calibration") return `Calibration of ${names.join(", ")}`;
  return `Where ${rulesOf(campaign)}, over ${names.join(", ")}`;
}
