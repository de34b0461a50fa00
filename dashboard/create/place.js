/** @file Where a new campaign measures: the units of its axes, and the system of its coordinates. */

import { field, optionalTextIn } from "../ui/form.js";
import { html, repeat } from "../ui/screen.js";

/**
 * @param {string[]} axes The numeric ones.
 * @param {unknown} outline The control for a site's outline.
 */
export function placeFields(axes, outline) {
  const unitField = (/** @type {string} */ axis) =>
    field(`Unit of ${axis}`, `unit-${axis}`, { hint: "such as mm" });
  return html`
    <details>
      <summary>Units of the axes, and a site's outline</summary>
      <div class="fields">${repeat(axes, (axis) => axis, unitField)}</div>
      <div class="fields">
        ${outline}${field("Coordinate system", "crs", { hint: "EPSG:…" })}
      </div>
      <p class="muted">The outline must be in the coordinates of the axes. Nothing is converted.</p>
    </details>`;
}

/**
 * @param {HTMLFormElement} form
 * @param {string[]} axes
 */
export function placeIn(form, axes) {
  const units = axes.flatMap((axis) => {
    const unit = optionalTextIn(form, `unit-${axis}`);
    return unit ? `${axis}:${unit}` : [];
  });
  return { axis_units: units.join(",") || null, crs: optionalTextIn(form, "crs") };
}
