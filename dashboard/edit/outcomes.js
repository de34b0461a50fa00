/** @file The fields of what is read and sought: numbers against a threshold, or passes and fails. */

/** @import { Side } from "../api/types.js" */
/** @import { Spot } from "./draft.js" */

import { html } from "../ui/screen.js";
import { SCALES } from "./axes.js";
import { choice, entry, folded } from "./controls.js";
import { Typed } from "./draft.js";
import { NAME, NEEDED_NUMBER, NUMBER, SHARE, TEXT } from "./notations.js";
import { focusWithin, rows } from "./rows.js";

/** @type {[string, string][]} */
const TYPES = [
  ["number", "a number"],
  ["pass_fail", "a pass or a fail"],
];

/** @type {[Side, string][]} */
const SIDES = [
  ["below", "below a threshold"],
  ["above", "above a threshold"],
  ["between", "inside a window"],
  ["outside", "outside a window"],
];

/** @type {[Side, string][]} */
const TRIAL_SIDES = [
  ["above", "passes"],
  ["below", "fails"],
];

/** An only outcome has these among the campaign's own fields. */
const RULE = [
  "type",
  "threshold",
  "side",
  "unit",
  "value_scale",
  "noise_sd",
  "guess_rate",
  "lapse_rate",
];
const NO_RULE = Object.fromEntries(RULE.map((key) => [key, undefined]));

/** @param {string} type */
export function blankRule(type = "number") {
  const isNumber = type === "number";
  const threshold = isNumber ? new Typed(NEEDED_NUMBER) : undefined;
  return { ...NO_RULE, type, threshold, side: isNumber ? "below" : "above" };
}

/**
 * @param {Spot} root
 * @param {{ hasTrials?: boolean, hint?: string }} [options] Whether a reading may be a pass or a
 *   fail, and what to say of the threshold.
 */
export function outcomeFields(root, { hasTrials = true, hint = "" } = {}) {
  const list = root.at("outcomes");
  const blank = () => ({ name: new Typed(NAME), ...blankRule() });
  if (list.value) {
    const fields = (/** @type {Spot} */ outcome) =>
      ruleFields(outcome, hasTrials, "", entry("Name", outcome.at("name"), NAME, "such as lead"));
    return html`
      <p class="muted">What is found is where all of these hold. In a file, each has a column of its name.</p>
      ${rows(list, { noun: "Outcome", fields, blank, fewest: 1 })}`;
  }
  const addSecond = () => {
    const rule = Object.fromEntries(RULE.map((key) => [key, root.at(key).value]));
    const name = new Typed(NAME, root.at("outcome").text(NAME));
    root.assign({ ...NO_RULE, outcome: undefined, outcomes: [{ name, ...rule }, blank()] });
    focusWithin(list.at(0));
  };
  return html`
    ${ruleFields(root, hasTrials, hint)}
    <button type="button" class="quiet" @click=${addSecond}>Add an outcome</button>`;
}

/**
 * @param {Spot} rule
 * @param {boolean} hasTrials
 * @param {string} hint
 * @param {unknown} [name] Its field.
 */
function ruleFields(rule, hasTrials, hint, name) {
  const isTrial = rule.at("type").value === "pass_fail";
  const type = choice("A reading is", rule.at("type"), TYPES, (next) =>
    rule.assign(blankRule(next)),
  );
  return html`
    <div class="fields">
      ${name}${hasTrials ? type : ""}${isTrial ? trialFields(rule) : numberFields(rule, hint)}
    </div>
    ${isTrial ? folded("Guesses and lapses", rateFields(rule)) : folded("Scale and noise", noiseFields(rule))}`;
}

/**
 * @param {Spot} rule
 * @param {string} hint
 */
function numberFields(rule, hint) {
  const threshold = rule.at("threshold");
  const isWindow = Array.isArray(threshold.value);
  const turn = (/** @type {string} */ side) => {
    const [low, high = new Typed(NEEDED_NUMBER)] = [threshold.value].flat();
    rule.assign({ side, threshold: side === "between" || side === "outside" ? [low, high] : low });
  };
  return html`
    ${choice("Find where the value is", rule.at("side"), SIDES, turn)}
    ${entry(isWindow ? "Lower limit" : "Threshold", isWindow ? threshold.at(0) : threshold, NEEDED_NUMBER, hint)}
    ${isWindow ? entry("Upper limit", threshold.at(1), NEEDED_NUMBER, hint) : ""}
    ${entry("Unit of the value", rule.at("unit"), TEXT, "such as µs")}`;
}

/** @param {Spot} rule */
function noiseFields(rule) {
  return html`
    <div class="fields">
      ${choice("Scale of the values", rule.at("value_scale"), SCALES)}
      ${entry("Instrument noise (sd)", rule.at("noise_sd"), NUMBER, "learned from the readings")}
    </div>`;
}

/** @param {Spot} rule */
function trialFields(rule) {
  return html`
    ${choice("Find where a trial", rule.at("side"), TRIAL_SIDES)}
    ${entry("Chance of a pass on the boundary (%)", rule.at("threshold"), SHARE, "50")}`;
}

/** @param {Spot} rule */
function rateFields(rule) {
  return html`
    <div class="fields">
      ${entry("Passes by a guess (%)", rule.at("guess_rate"), SHARE, "50 in a choice of two")}
      ${entry("Fails by a lapse (%)", rule.at("lapse_rate"), SHARE, "none")}
    </div>`;
}
