/** @file The fields that say when to stop, what the sample must meet, and how points are picked. */

/** @import { Spot } from "./draft.js" */
/** @import { Notation } from "./notations.js" */

import { parseDecimal, parseSeries } from "../ui/decimal.js";
import { picker } from "../ui/form.js";
import { formatCount } from "../ui/format.js";
import { html } from "../ui/screen.js";
import { parseShare } from "../ui/share.js";
import { numbersByAxis } from "./axes.js";
import { choice, entry, folded, toggle } from "./controls.js";
import { Typed } from "./draft.js";
import { COUNT, NEEDED_NUMBER, NUMBER, optional, SERIES, SHARE } from "./notations.js";

/** @type {[string, string][]} */
const BOUNDS = [
  ["share_at_most", "at most"],
  ["share_at_least", "at least"],
];

/** A requirement under each bound, typed as its percentage. */
const REQUIREMENTS = Object.fromEntries(
  BOUNDS.map(([bound]) => [
    bound,
    optional({
      write: (requirement) => SHARE.write(requirement[bound]),
      read: (typed) => ({ [bound]: parseShare(typed) }),
    }),
  ]),
);

/** @type {[string, string][]} */
const TRANSFERS = [
  ["auto", "as far as they help"],
  ["none", "not at all"],
  ["vanilla", "as they are (vanilla)"],
  ["ap_lse", "adapted (AP-LSE)"],
  ["diff_gp", "by their difference (Diff-GP)"],
];

/** @type {[string, string][]} */
const KERNELS = [
  ["matern52", "smooth (Matérn 5/2)"],
  ["matern32", "rough (Matérn 3/2)"],
  ["rbf", "very smooth (RBF)"],
  ["imq", "far-reaching (IMQ)"],
];

/**
 * @param {Spot} root
 * @param {string[]} axes The numeric ones.
 */
export function goalFields(root, axes) {
  const widths = axes.length > 1 ? `a width, or one each: ${axes.join("; ")}` : "a width";
  const rest = html`
    <div class="fields">
      ${entry("Budget of measurements", root.at("budget"), COUNT, "no limit")}
      ${entry("Advise stopping at an F1 of", root.at("target_f1"), NUMBER, "such as 0.95")}
      ${entry("Smallest feature to find", root.at("smallest_feature"), widthsAlong(axes), widths)}
      ${choice("Use priors", root.at("model", "transfer"), TRANSFERS)}
      ${choice("The map is", root.at("model", "kernel"), KERNELS)}
      ${toggle("A point may be measured more than once", root.at("repeats"), true, false)}
    </div>`;
  return html`
    <p class="muted">
      By default you are told to stop once the map very likely has about 90% of each side right (an F1 of 0.9) or
      under 1% of it is wrong, and no spot that matters could hide between the readings.
    </p>
    ${folded("Pass or fail of the whole sample", requirementFields(root.at("require")))}
    ${axes.length > 0 ? folded("Travel between points", travelFields(root.at("travel"), axes)) : ""}
    ${folded("More settings", rest)}`;
}

/** @param {Spot} spot */
function requirementFields(spot) {
  const { value = {} } = spot;
  const [chosen] =
    BOUNDS.find(([bound]) => bound in value || value.notation === REQUIREMENTS[bound]) ?? BOUNDS[0];
  const onChoose = (/** @type {string} */ bound) =>
    spot.set(new Typed(REQUIREMENTS[bound], spot.text(REQUIREMENTS[chosen])));
  return html`
    <div class="fields">
      ${picker("To pass, what is found must cover", BOUNDS, { chosen, onChoose })}
      ${entry("Percentage of the map", spot, REQUIREMENTS[chosen], "no requirement")}
    </div>
    <p class="muted">You are then told to stop as soon as the verdict is 95% sure.</p>`;
}

/**
 * @param {Spot} travel
 * @param {string[]} axes
 */
function travelFields(travel, axes) {
  const blank = { speed: {}, reading_seconds: new Typed(NEEDED_NUMBER) };
  const fields = html`
    ${numbersByAxis(travel.at("speed"), axes, (axis) => `Speed along ${axis}, a second`, "instant")}
    ${entry("Seconds for one reading", travel.at("reading_seconds"), NEEDED_NUMBER)}`;
  return html`
    <div class="fields thirds">
      ${toggle("Moving takes time, so keep routes short", travel, blank)}${travel.value ? fields : ""}
    </div>`;
}

/**
 * One width for all of the axes, or one for each, with a dash for an axis that has none.
 * @param {string[]} axes
 * @returns {Notation}
 */
function widthsAlong(axes) {
  return optional({
    write: (widths) =>
      SERIES.write(typeof widths === "number" ? [widths] : axes.map((axis) => widths[axis])),
    read(typed) {
      if (axes.length < 2 || !/[\s;]/.test(typed.trim())) return parseDecimal(typed);
      const widths = parseSeries(typed);
      if (widths.length !== axes.length)
        throw new Error(`Type one width, or ${formatCount(axes.length, "width")}.`);
      return Object.fromEntries(axes.map((axis, index) => [axis, widths[index] ?? undefined]));
    },
  });
}
