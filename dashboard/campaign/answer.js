/** @file What is typed as the result of a measurement or of a simulator's run. */

/** @import { Campaign, Observation, Outcome, Suggestion, TellEntry } from "../api/types.js" */
/** @import { Field } from "./entry-field.js" */

import { parseDecimals } from "../ui/decimal.js";
import { numberIn, optionalTextIn, parsedIn } from "../ui/form.js";
import { formatCount, formatSpread, titled, withUnit } from "../ui/format.js";
import { formatShare } from "../ui/share.js";
import { isTrial, outcomesOf } from "./outcomes.js";
import { formatReading, parseReading, readingOf } from "./reading.js";

/**
 * @typedef {object} Answer
 * @property {Field[]} fields
 * @property {Outcome[]} [outcomes] Those of a level set.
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
  if (campaign.kind === "level_set") return readingsOf(outcomesOf(campaign), stored);
  const experiments = isByValue ? [] : campaign.experiments;
  if (experiments.length === 0) {
    return {
      fields: [{ name: "value", label: "Discrepancy", stored: stored?.value?.toString() }],
      read: (form) => ({ value: numberIn(form, "value") }),
    };
  }
  const lists = experiments.map(({ name, observed, length }) => ({
    name,
    count: observed?.length ?? length ?? 0,
  }));
  return {
    fields: lists.map(({ name, count }) => ({
      name: `outputs-${name}`,
      label: `Outputs for ${name} (${formatCount(count, "value")})`,
      stored: stored?.outputs?.[name]?.join(" "),
    })),
    read: (form) => ({
      outputs: Object.fromEntries(
        lists.map(({ name, count }) => [
          name,
          parsedIn(form, `outputs-${name}`, (typed) => parseDecimals(typed, count)),
        ]),
      ),
    }),
  };
}

/**
 * What the fit expects of a suggestion, in words.
 * @param {Answer} answer
 * @param {Suggestion} suggestion
 */
export function forecastOf({ outcomes = [] }, { mean, sd, probability }) {
  if (outcomes.length > 1)
    return probability == null ? "" : `Chance that all hold: ${formatShare(probability)}`;
  if (mean == null || sd == null) return "";
  if (outcomes.some(isTrial)) return `Chance of a pass: ${formatShare(mean)}`;
  return `Expected ${withUnit(formatSpread(mean, sd), outcomes[0]?.unit)}`;
}

/**
 * Fields are named by position, since an outcome may be called anything.
 * @param {Outcome[]} outcomes
 * @param {Observation} [stored]
 * @returns {Answer}
 */
function readingsOf(outcomes, stored) {
  const fields = outcomes.map((outcome, index) => {
    const reading = stored && readingOf(stored, outcome);
    return {
      name: `value-${index}`,
      label: titled(outcome.name ?? (isTrial(outcome) ? "Result" : "Reading"), outcome.unit),
      stored: typeof reading === "boolean" ? formatReading(reading) : reading?.toString(),
      isTrial: isTrial(outcome),
    };
  });
  const readingIn = (/** @type {HTMLFormElement} */ form, /** @type {Field} */ field) =>
    field.isTrial
      ? parsedIn(form, field.name, parseTrial)
      : parsedIn(form, field.name, parseReading);
  /** @type {Answer["read"]} */
  const read = (form) => {
    if (outcomes.length === 1) return { value: readingIn(form, fields[0]) };
    const readings = fields.map(
      (field) => optionalTextIn(form, field.name) && readingIn(form, field),
    );
    if (readings.every((reading) => reading === null))
      throw new Error("Give at least one of the readings.");
    // In a correction, null takes a stored reading away.
    const named = outcomes
      .map(({ name }, index) => [name, readings[index]])
      .filter(([, reading], index) => reading !== null || fields[index].stored !== undefined);
    return { values: Object.fromEntries(named) };
  };
  return { fields, outcomes, read };
}

/** @param {string} choice */
function parseTrial(choice) {
  if (choice === "") throw new Error("Choose Pass or Fail, or press P or F.");
  return choice === "pass";
}
