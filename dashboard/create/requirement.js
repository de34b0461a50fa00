/** @file What a new campaign's sample must meet to pass. It is typed as a percentage. */

import { parseDecimal } from "../ui/decimal.js";
import { field, parsedIn, picker, textIn } from "../ui/form.js";
import { html } from "../ui/screen.js";

/** @type {[string, string][]} */
const BOUNDS = [
  ["share_at_most", "at most"],
  ["share_at_least", "at least"],
];

export const requirementFields = html`
  <details>
    <summary>Pass or fail of the whole sample</summary>
    <div class="fields">
      ${picker("To pass, what is found must cover", BOUNDS, { name: "bound", chosen: "share_at_most" })}
      ${field("Percentage of the map", "percentage", { hint: "no requirement" })}
    </div>
    <p class="muted">You are then told to stop as soon as the verdict is 95% sure.</p>
  </details>`;

/** @param {HTMLFormElement} form */
export function requirementIn(form) {
  const share = parsedIn(form, "percentage", parseShare);
  return share === null ? null : { [textIn(form, "bound")]: share };
}

/** @param {string} typed A percentage, with or without its sign, or nothing. */
export function parseShare(typed) {
  if (typed.trim() === "") return null;
  const percent = parseDecimal(typed.replace(/%\s*$/, ""));
  if (percent < 0 || percent > 100) throw new Error("A percentage runs from 0 to 100.");
  // 1.1 / 100 is 0.011000000000000001.
  return Number((percent / 100).toPrecision(15));
}
