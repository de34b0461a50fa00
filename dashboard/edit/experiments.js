/** @file The fields of the data that a simulator should reproduce. */

/** @import { Spot } from "./draft.js" */

import { parseSeries } from "../ui/decimal.js";
import { picker } from "../ui/form.js";
import { html } from "../ui/screen.js";
import { choice, entry, folded, listEntry } from "./controls.js";
import { Typed } from "./draft.js";
import { COUNT, NAME, NEEDED_COUNT, NUMBER, optional, SERIES } from "./notations.js";
import { rows } from "./rows.js";

/** @type {[string, string][]} */
const KINDS = [
  ["observed", "measured"],
  ["length", "only predicted"],
];

/** @type {[string, string][]} */
const NOISES = [
  ["", "the same for all values"],
  ["relative", "larger for larger values"],
];

/** One number for all values, or one for each. */
const NOISE = optional({
  write: (sd) => SERIES.write([sd].flat()),
  read(typed) {
    const each = parseSeries(typed);
    return each.length === 1 ? each[0] : each;
  },
});

export function blankExperiment() {
  return { name: new Typed(NAME), observed: new Typed(SERIES) };
}

/** @param {Spot} root */
export function experimentFields(root) {
  const list = rows(root.at("experiments"), { noun: "Experiment", fields, blank: blankExperiment });
  const more = html`
    <div class="fields">
      ${entry("Budget of runs", root.at("budget"), COUNT, "no limit")}
      ${entry("The simulator's error, for all (sd)", root.at("model_sd"), NUMBER, "none")}
    </div>`;
  return html`
    <p class="muted">
      Each run gives as many outputs as there are values here, in the same order. With no experiment, a run is told by
      its distance from the data.
    </p>
    ${list}${folded("More settings", more)}`;
}

/** @param {Spot} experiment */
function fields(experiment) {
  const isMeasured = Boolean(experiment.at("observed").value);
  const onChoose = (/** @type {string} */ kind) =>
    experiment.set({
      name: experiment.value.name,
      [kind]: new Typed(kind === "observed" ? SERIES : NEEDED_COUNT),
    });
  return html`
    <div class="fields thirds">
      ${entry("Name", experiment.at("name"), NAME, "such as decay")}
      ${picker("Its values are", KINDS, { chosen: isMeasured ? "observed" : "length", onChoose })}
      ${isMeasured ? "" : entry("Number of outputs", experiment.at("length"), NEEDED_COUNT)}
    </div>
    ${isMeasured ? dataFields(experiment) : ""}`;
}

/** @param {Spot} experiment */
function dataFields(experiment) {
  const more = html`
    <div class="fields">
      ${choice("A learned noise is", experiment.at("noise"), NOISES)}
      ${entry("The simulator's error here (sd)", experiment.at("model_sd"), NUMBER, "as for all")}
    </div>`;
  return html`
    <div class="fields">
      ${listEntry("Measured values", experiment.at("observed"), SERIES, "Paste a row or a column, or type 2.1; 1.2; -; 0.4 with a dash for a gap")}
      ${listEntry("Their noise (sd)", experiment.at("sd"), NOISE, "One number, or one for each value. Left empty, it is learned")}
    </div>
    ${folded("Learned noise, and the simulator's error", more)}`;
}
