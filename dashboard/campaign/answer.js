/** @file What is typed as the result of a measurement or of a simulator's run. */

/** @import { Campaign, Observation, TellEntry } from "../api/types.js" */

import { parseDecimals } from "../ui/decimal.js";
import { numberIn, parsedIn } from "../ui/form.js";
import { formatCount, titled } from "../ui/format.js";
import { unitOf } from "./words.js";

/**
 * @typedef {object} Answer
 * @property {{ name: string, label: string, stored?: string }[]} fields
 * @property {string | null} [unit] Of a single value.
 * @property {(form: HTMLFormElement) => TellEntry} read
 */

/**
 * Whether a result can be told as a simulator's outputs.
 * @param {Campaign} campaign
 */
export function takesOutputs(campaign) {
  return campaign.kind === "calibration" && campaign.experiments.length > 0;
}

/**
 * @param {Campaign} campaign
 * @param {boolean} isByValue Whether one number is told, even where outputs could be.
 * @param {Observation} [stored] The result so far.
 * @returns {Answer}
 */
export function answerFor(campaign, isByValue, stored) {
  const experiments = campaign.kind === "calibration" && !isByValue ? campaign.experiments : [];
  if (experiments.length === 0) {
    const label =
      campaign.kind === "calibration" ? "Discrepancy" : titled("Reading", campaign.unit);
    return {
      fields: [{ name: "value", label, stored: stored?.value.toString() }],
      unit: unitOf(campaign),
      read: (form) => ({ value: numberIn(form, "value") }),
    };
  }
  return {
    fields: experiments.map(({ name, observed }) => ({
      name: `outputs-${name}`,
      label: `Outputs for ${name} (${formatCount(observed.length, "value")})`,
      stored: stored?.outputs?.[name]?.join(" "),
    })),
    read: (form) => ({
      outputs: Object.fromEntries(
        experiments.map(({ name, observed }) => [
          name,
          parsedIn(form, `outputs-${name}`, (typed) => parseDecimals(typed, observed.length)),
        ]),
      ),
    }),
  };
}
