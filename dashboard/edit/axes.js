/** @file The fields of a domain's axes, and of a calibration's parameters. */

/** @import { Spot } from "./draft.js" */

import { picker } from "../ui/form.js";
import { html } from "../ui/screen.js";
import { choice, entry, folded, listEntry, toggle } from "./controls.js";
import { Typed } from "./draft.js";
import { LABELS, NAME, NEEDED_NUMBER, NUMBER, NUMBERS, TEXT } from "./notations.js";
import { rows } from "./rows.js";

/** @typedef {"range" | "numbers" | "labels"} Kind */

/** @type {[Kind, string][]} */
const KINDS = [
  ["range", "a range"],
  ["numbers", "listed numbers"],
  ["labels", "categories"],
];

/** @type {[string, string][]} */
export const SCALES = [
  ["linear", "linear"],
  ["log", "logarithmic"],
];

/** @type {[string, string][]} */
export const TRENDS = [
  ["", "may go either way"],
  ["increasing", "never falls"],
  ["decreasing", "never rises"],
];

const NO_RANGE = { min: undefined, max: undefined, step: undefined, type: undefined };

export function blankAxis() {
  return { name: new Typed(NAME) };
}

/** @param {Spot} domain */
export function axisFields(domain) {
  // A mask counts cells, so on another grid it would keep other ones.
  const isLocked = Boolean(domain.at("mask").value);
  const fields = (/** @type {Spot} */ axis) => html`
    <div class="fields thirds">
      ${entry("Name", axis.at("name"), NAME, "such as x")}
      ${entry("Unit", axis.at("unit"), TEXT, "optional")}
      <fieldset class="contents" ?disabled=${isLocked}>${kindField(axis)}${levelFields(axis)}</fieldset>
    </div>
    ${kindOf(axis) === "labels" ? "" : folded("Scale, period and trend", shapeFields(axis))}`;
  return rows(domain.at("axes"), {
    noun: "Axis",
    fields,
    blank: isLocked ? undefined : blankAxis,
    fewest: isLocked ? Number.POSITIVE_INFINITY : 1,
  });
}

/** @param {Spot} domain */
export function parameterFields(domain) {
  const fields = (/** @type {Spot} */ axis) => html`
    <div class="fields thirds">
      ${entry("Name", axis.at("name"), NAME, "such as k")}
      ${entry("Unit", axis.at("unit"), TEXT, "optional")}
      ${choice("Scale", axis.at("scale"), SCALES)}
      ${levelFields(axis)}${normalFields(axis.at("normal"))}
    </div>`;
  return rows(domain.at("axes"), { noun: "Parameter", fields, blank: blankAxis, fewest: 1 });
}

/**
 * The names of the axes that hold numbers, as they are typed now.
 * @param {Spot} domain
 */
export function numericAxes(domain) {
  const numeric = domain.at("axes").items.filter((axis) => kindOf(axis) !== "labels");
  return [...new Set(numeric.map((axis) => axis.at("name").text(NAME).trim()))].filter(Boolean);
}

/**
 * A number for each axis. One that was typed for an axis since renamed stays in sight, since it
 * will be sent.
 * @param {Spot} spot An object whose keys are axes.
 * @param {string[]} axes
 * @param {(axis: string) => string} label
 * @param {string} hint
 */
export function numbersByAxis(spot, axes, label, hint) {
  const given = Object.keys(spot.value ?? {}).filter((axis) => spot.at(axis).text(NUMBER));
  return [...new Set([...axes, ...given])].map((axis) =>
    entry(label(axis), spot.at(axis), NUMBER, hint),
  );
}

/**
 * @param {Spot} axis
 * @returns {Kind}
 */
function kindOf(axis) {
  const values = axis.at("values").value;
  if (!values) return "range";
  return values.notation === LABELS || typeof values[0] === "string" ? "labels" : "numbers";
}

/** @param {Spot} axis */
function kindField(axis) {
  const onChoose = (/** @type {string} */ kind) => {
    const { name, unit } = axis.value;
    const values = kind === "range" ? undefined : new Typed(kind === "labels" ? LABELS : NUMBERS);
    axis.set(kind === "labels" ? { name, unit, values } : { ...axis.value, ...NO_RANGE, values });
  };
  return picker("It takes", KINDS, { chosen: kindOf(axis), onChoose });
}

/** @param {Spot} axis */
function levelFields(axis) {
  const [kind, values] = [kindOf(axis), axis.at("values")];
  if (kind === "labels") return listEntry("Categories", values, LABELS, "such as water, ethanol");
  if (kind === "numbers") return listEntry("Numbers", values, NUMBERS, "such as 1; 2; 5; 10");
  const isWhole = axis.at("type").value === "integer";
  return html`
    ${entry("From", axis.at("min"), NUMBER)}${entry("To", axis.at("max"), NUMBER)}
    ${entry("Step", axis.at("step"), NUMBER, isWhole ? "1" : "continuous")}`;
}

/** @param {Spot} axis */
function shapeFields(axis) {
  return html`
    <div class="fields thirds">
      ${choice("Scale", axis.at("scale"), SCALES)}
      ${entry("Period", axis.at("period"), NUMBER, "360 for an angle")}
      ${choice("Along it, the value", axis.at("monotonic"), TRENDS)}
    </div>`;
}

/** @param {Spot} normal */
function normalFields(normal) {
  const blank = { mean: new Typed(NEEDED_NUMBER), sd: new Typed(NEEDED_NUMBER) };
  const fields = html`
    ${entry("Mean", normal.at("mean"), NEEDED_NUMBER)}
    ${entry("Standard deviation", normal.at("sd"), NEEDED_NUMBER)}`;
  return html`${toggle("Some values are likelier (a normal prior)", normal, blank)}${normal.value ? fields : ""}`;
}
