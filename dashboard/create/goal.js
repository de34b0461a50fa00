/** @file The settings of a new campaign, as fields and as the server takes them. */

/** @import { Inspection, Side } from "../api/types.js" */

import { parseDecimal, parseDecimals } from "../ui/decimal.js";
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

/** @type {[Side, string][]} */
const SIDES = [
  ["below", "below a threshold"],
  ["above", "above a threshold"],
  ["between", "inside a window"],
  ["outside", "outside a window"],
];

/** @type {[string, string][]} */
const DOMAINS = [
  ["", "the area that the file covers"],
  ["points", "only the file's own points"],
  ["box", "the box around its points"],
];

/** @type {[string, string][]} */
const SCALES = [
  ["linear", "linear"],
  ["log", "logarithmic"],
];

/** @param {Side} side */
function isWindow(side) {
  return side === "between" || side === "outside";
}

/**
 * @param {Side} side
 * @param {(side: string) => void} onSide
 * @param {Inspection | undefined} file
 */
export function goalFields(side, onSide, file) {
  const hint = file ? `${formatNumber(file.min)} to ${formatNumber(file.max)} in the file` : "";
  return html`
    <div class="fields">
      ${field("Name", "name", { hint: "optional" })}
      ${picker("Find where the value is", SIDES, { chosen: side, onChoose: onSide })}
      ${field(isWindow(side) ? "Lower limit" : "Threshold", "low", { hint })}
      ${isWindow(side) ? field("Upper limit", "high", { hint }) : ""}
      ${field("Unit of the value", "unit", { hint: "such as µs" })}
    </div>
    <p class="muted">
      By default you are told to stop once the map very likely has about 90% of each side right (an F1 of 0.9) or
      under 1% of it is wrong, and no spot that matters could hide between the readings.
    </p>`;
}

/**
 * @param {string[]} axes The numeric ones.
 * @param {unknown} siteFiles
 */
export function moreFields(axes, siteFiles) {
  const widths = axes.length > 1 ? `a width, or one each: ${axes.join("; ")}` : "a width";
  return html`
    <details>
      <summary>More settings</summary>
      <div class="fields">
        ${field("Budget of measurements", "budget", { hint: "no limit" })}
        ${field("Advise stopping at an F1 of", "target_f1", { hint: "such as 0.95" })}
        ${field("Smallest feature to find", "smallest_feature", { hint: widths })}
        ${field("Instrument noise (sd)", "noise_sd", { hint: "learned from the readings" })}
        ${picker("Scale of the values", SCALES, { name: "value_scale", chosen: "linear" })}
        ${picker("Measure within", DOMAINS, { name: "domain_from", chosen: "" })}
      </div>
      <div class="fields">${siteFiles}</div>
    </details>`;
}

/**
 * @param {HTMLFormElement} form
 * @param {Side} side
 * @param {string[]} axes The numeric ones.
 */
export function goalIn(form, side, axes) {
  const low = numberIn(form, "low");
  return {
    name: optionalTextIn(form, "name"),
    side,
    threshold: isWindow(side) ? [low, numberIn(form, "high")] : low,
    unit: optionalTextIn(form, "unit"),
    budget: optionalNumberIn(form, "budget"),
    target_f1: optionalNumberIn(form, "target_f1"),
    smallest_feature: parsedIn(form, "smallest_feature", (typed) =>
      parseWidths(typed.trim(), axes),
    ),
    noise_sd: optionalNumberIn(form, "noise_sd"),
    value_scale: textIn(form, "value_scale"),
    domain_from: optionalTextIn(form, "domain_from"),
  };
}

/**
 * @param {string} typed Nothing, one width for all of `axes`, or one for each.
 * @param {string[]} axes
 */
function parseWidths(typed, axes) {
  if (typed === "") return null;
  if (!/[\s;]/.test(typed)) return parseDecimal(typed);
  return Object.fromEntries(
    parseDecimals(typed, axes.length).map((width, index) => [axes[index], width]),
  );
}
