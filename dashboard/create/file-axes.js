/** @file What can be said of axes that a file gives: their units, periods and trends. */

/** @import { Settings, Spot } from "../edit/draft.js" */

import { TRENDS } from "../edit/axes.js";
import { choice, entry, folded } from "../edit/controls.js";
import { NUMBER, TEXT } from "../edit/notations.js";
import { html } from "../ui/screen.js";

/** A draft holds each as an object by axis, and the server takes it as text, such as `x:mm,y:mm`. */
export const BY_AXIS = ["axis_units", "period", "monotonic"];

/**
 * @param {Spot} root
 * @param {string[]} axes The numeric ones.
 */
export function fileAxisFields(root, axes) {
  if (axes.length === 0) return "";
  const fields = (/** @type {string} */ axis) => html`
    <div class="fields thirds">
      ${entry(`Unit of ${axis}`, root.at("axis_units", axis), TEXT, "such as mm")}
      ${entry(`Period of ${axis}`, root.at("period", axis), NUMBER, "360 for an angle")}
      ${choice(`Along ${axis}, the value`, root.at("monotonic", axis), TRENDS)}
    </div>`;
  return folded("Units, periods and trends of the axes", axes.map(fields));
}

/**
 * @param {Settings} settings
 * @param {string[]} axes What was said of any other is of an earlier file.
 * @returns {Settings}
 */
export function joinedByAxis(settings, axes) {
  const joined = BY_AXIS.map((key) => {
    const said = Object.entries(settings[key] ?? {}).filter(
      ([axis, word]) => axes.includes(axis) && word !== undefined,
    );
    return [key, said.map((pair) => pair.join(":")).join(",") || undefined];
  });
  return { ...settings, ...Object.fromEntries(joined) };
}
