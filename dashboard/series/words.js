/** @file How a series and its samples are put into words. */

/** @import { Sample, Series } from "../api/types.js" */

import { nameOf } from "../campaign/words.js";
import { badge } from "../ui/parts.js";

/** @typedef {Sample & { number: number }} Numbered A sample with its place in the history, from 1. */

export const unusualBadge = badge("warning", "Unusual");

/** @param {Series} series */
export function seriesName(series) {
  return nameOf(series, "Series");
}

/** @param {Sample} sample */
export function sampleName(sample) {
  return nameOf(sample, sample.campaign ? "Campaign" : "Sample");
}
