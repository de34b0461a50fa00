/** @file The settings of a new campaign, as fields and as the server takes them. */

/** @import { Inspection, Side } from "../api/types.js" */

import { field, numberIn, optionalNumberIn, picker, textIn } from "../ui/form.js";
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
 * @param {unknown} siteFiles
 */
export function goalFields(side, onSide, file, siteFiles) {
  const hint = file ? `${formatNumber(file.min)} to ${formatNumber(file.max)} in the file` : "";
  return html`
    <div class="fields">
      ${field("Name", "name", { hint: "optional" })}
      ${picker("Find where the value is", SIDES, { chosen: side, onChoose: onSide })}
      ${field(isWindow(side) ? "Lower limit" : "Threshold", "low", { hint })}
      ${isWindow(side) ? field("Upper limit", "high", { hint }) : ""}
    </div>
    <details>
      <summary>More settings</summary>
      <div class="fields">
        ${field("Budget of measurements", "budget", { hint: "no limit" })}
        ${field("Advise stopping at an F1 of", "target_f1", { hint: "such as 0.9" })}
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
 */
export function goalIn(form, side) {
  const low = numberIn(form, "low");
  return {
    name: textIn(form, "name").trim() || null,
    side,
    threshold: isWindow(side) ? [low, numberIn(form, "high")] : low,
    budget: optionalNumberIn(form, "budget"),
    target_f1: optionalNumberIn(form, "target_f1"),
    noise_sd: optionalNumberIn(form, "noise_sd"),
    value_scale: textIn(form, "value_scale"),
    domain_from: textIn(form, "domain_from") || null,
  };
}
