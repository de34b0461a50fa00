/** @file The settings of a new campaign, as fields and as the server takes them. */

import { parseDecimal, parseDecimals } from "../ui/decimal.js";
import { field, optionalNumberIn, optionalTextIn, parsedIn, picker } from "../ui/form.js";
import { html } from "../ui/screen.js";

/** @type {[string, string][]} */
const DOMAINS = [
  ["", "the area that the file covers"],
  ["points", "only the file's own points"],
  ["box", "the box around its points"],
];

/** @param {unknown} sought The fields that say what to find. */
export function goalFields(sought) {
  return html`
    <div class="fields">
      ${field("Name", "name", { hint: "optional" })}
      ${sought}
    </div>
    <p class="muted">
      By default you are told to stop once the map very likely has about 90% of each side right (an F1 of 0.9) or
      under 1% of it is wrong, and no spot that matters could hide between the readings.
    </p>`;
}

/**
 * @param {string[]} axes The numeric ones.
 * @param {unknown} sought The further fields of what to find.
 * @param {unknown} siteFiles
 */
export function moreFields(axes, sought, siteFiles) {
  const widths = axes.length > 1 ? `a width, or one each: ${axes.join("; ")}` : "a width";
  return html`
    <details>
      <summary>More settings</summary>
      <div class="fields">
        ${field("Budget of measurements", "budget", { hint: "no limit" })}
        ${field("Advise stopping at an F1 of", "target_f1", { hint: "such as 0.95" })}
        ${field("Smallest feature to find", "smallest_feature", { hint: widths })}
        ${sought}
        ${picker("Measure within", DOMAINS, { name: "domain_from", chosen: "" })}
      </div>
      <div class="fields">${siteFiles}</div>
    </details>`;
}

/**
 * @param {HTMLFormElement} form
 * @param {string[]} axes The numeric ones.
 */
export function goalIn(form, axes) {
  return {
    name: optionalTextIn(form, "name"),
    budget: optionalNumberIn(form, "budget"),
    target_f1: optionalNumberIn(form, "target_f1"),
    smallest_feature: parsedIn(form, "smallest_feature", (typed) =>
      parseWidths(typed.trim(), axes),
    ),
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
