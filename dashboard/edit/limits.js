/** @file The fields that rule out parts of the axes' box: constraints, a disc, and what files gave. */

/** @import { Spot } from "./draft.js" */

import { formatCount } from "../ui/format.js";
import { html } from "../ui/screen.js";
import { numbersByAxis, numericAxes } from "./axes.js";
import { entry, folded, toggle } from "./controls.js";
import { Typed } from "./draft.js";
import { NEEDED_NUMBER, NUMBER } from "./notations.js";
import { rows } from "./rows.js";

/** @param {Spot} domain */
export function limitFields(domain) {
  const axes = numericAxes(domain);
  const constraints = rows(domain.at("constraints"), {
    noun: "Constraint",
    fields: (constraint) => constraintFields(constraint, axes),
    blank: () => ({ terms: {} }),
  });
  const content = html`
    <p class="muted">A constraint limits a weighted sum of axes. For parts that add up to a total, weigh each by 1.</p>
    ${constraints}${discFields(domain.at("region"), axes)}`;
  return html`${listedLimits(domain)}${folded("Constraints, and a round region", content)}`;
}

/**
 * @param {Spot} constraint
 * @param {string[]} axes
 */
function constraintFields(constraint, axes) {
  return html`
    <div class="fields thirds">
      ${numbersByAxis(constraint.at("terms"), axes, (axis) => `Weight of ${axis}`, "0")}
    </div>
    <div class="fields thirds">
      ${entry("The sum equals", constraint.at("equals"), NUMBER)}
      ${entry("or is at least", constraint.at("min"), NUMBER)}
      ${entry("and at most", constraint.at("max"), NUMBER)}
    </div>`;
}

/**
 * @param {Spot} region
 * @param {string[]} axes
 */
function discFields(region, axes) {
  const disc = region.at("disc");
  if (region.value && !disc.value) return "";
  const blank = { disc: { center: {}, radius: new Typed(NEEDED_NUMBER) } };
  const hint = axes.length > 2 ? "on two axes only" : "";
  const fields = html`
    ${numbersByAxis(disc.at("center"), axes, (axis) => `Centre in ${axis}`, hint)}
    ${entry("Radius", disc.at("radius"), NEEDED_NUMBER)}`;
  return html`
    <div class="fields thirds">
      ${toggle("Measure only within a disc", region, blank)}${disc.value ? fields : ""}
    </div>`;
}

/**
 * Limits that are too long to type. They can only be lifted.
 * @param {Spot} domain
 */
function listedLimits(domain) {
  const { mask, candidates, cells, region } = domain.value;
  const texts = {
    mask: mask && "Only some cells of the grid are used, which fixes its bounds and steps.",
    candidates:
      candidates && `Only ${formatCount(candidates.length, "listed point")} can be measured.`,
    cells: cells && `The map is of ${formatCount(cells.length, "listed point")}.`,
    region: region && !region.disc && "Only what lies within an outline is measured.",
  };
  return Object.entries(texts).map(([key, text]) => {
    const lift = () => domain.at(key).set(undefined);
    return text
      ? html`<p class="row muted">${text}<button type="button" class="quiet" @click=${lift}>Lift this limit</button></p>`
      : "";
  });
}
