/** @file What a new campaign reads and seeks: numbers against a threshold, or passes and fails. */

/** @import { Inspection, Side } from "../api/types.js" */

import {
  field,
  numberIn,
  optionalNumberIn,
  optionalTextIn,
  parsedIn,
  picker,
  textIn,
} from "../ui/form.js";
import { formatNumber } from "../ui/format.js";
import { html } from "../ui/screen.js";
import { parseShare } from "./requirement.js";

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

/** @type {[string, string][]} */
const SCALES = [
  ["linear", "linear"],
  ["log", "logarithmic"],
];

/** The fields that depend on what the instrument gives. */
export class SoughtFields {
  /** @type {string} */
  #type = "number";
  /** Until it is, the type follows the file. */
  #isTypeChosen = false;
  #side = "below";

  get #isWindow() {
    return this.#side === "between" || this.#side === "outside";
  }

  /** @param {Inspection | undefined} file */
  main(file) {
    if (file && !this.#isTypeChosen) this.#type = file.type ?? "number";
    const onChoose = (/** @type {string} */ type) => {
      [this.#type, this.#isTypeChosen] = [type, true];
    };
    return html`
      ${picker("A reading is", TYPES, { chosen: this.#type, onChoose })}
      ${this.#type === "number" ? this.#numberFields(file) : trialFields}`;
  }

  /** Those that few need. */
  more() {
    if (this.#type !== "number") return rateFields;
    return html`
      ${field("Instrument noise (sd)", "noise_sd", { hint: "learned from the readings" })}
      ${picker("Scale of the values", SCALES, { name: "value_scale", chosen: "linear" })}`;
  }

  /** @param {HTMLFormElement} form */
  read(form) {
    if (this.#type !== "number") {
      const chances = ["threshold", "guess_rate", "lapse_rate"].map((name) => [
        name,
        parsedIn(form, name, parseShare),
      ]);
      return { type: this.#type, side: textIn(form, "side"), ...Object.fromEntries(chances) };
    }
    const low = numberIn(form, "low");
    return {
      side: this.#side,
      threshold: this.#isWindow ? [low, numberIn(form, "high")] : low,
      unit: optionalTextIn(form, "unit"),
      noise_sd: optionalNumberIn(form, "noise_sd"),
      value_scale: textIn(form, "value_scale"),
    };
  }

  /** @param {Inspection | undefined} file */
  #numberFields(file) {
    const hint = file ? `${formatNumber(file.min)} to ${formatNumber(file.max)} in the file` : "";
    const onChoose = (/** @type {string} */ side) => {
      this.#side = side;
    };
    return html`
      ${picker("Find where the value is", SIDES, { chosen: this.#side, onChoose })}
      ${field(this.#isWindow ? "Lower limit" : "Threshold", "low", { hint })}
      ${this.#isWindow ? field("Upper limit", "high", { hint }) : ""}
      ${field("Unit of the value", "unit", { hint: "such as µs" })}`;
  }
}

const trialFields = html`
  ${picker("Find where a trial", TRIAL_SIDES, { name: "side", chosen: "above" })}
  ${field("Chance of a pass on the boundary (%)", "threshold", { hint: "50" })}`;

const rateFields = html`
  ${field("Passes by a guess (%)", "guess_rate", { hint: "50 in a choice of two" })}
  ${field("Fails by a lapse (%)", "lapse_rate", { hint: "none" })}`;
