/** @file The table of readings, newest first, with suspect ones marked. */

/** @import { Campaign, Observation } from "../api/types.js" */
/** @import { Column } from "../ui/parts.js" */
/** @import { LiveCampaign } from "./live.js" */

import { may } from "../api/access.js";
import { axesOf, plateOf } from "../map/axis.js";
import { changing } from "../ui/form.js";
import { formatExact, formatNumber, formatTime, titled } from "../ui/format.js";
import { badge, card, placeholder, records } from "../ui/parts.js";
import { html, redraw } from "../ui/screen.js";
import { formatShare } from "../ui/share.js";
import { isTrial, outcomesOf } from "./outcomes.js";
import { formatCoordinate, formatPoint } from "./points.js";
import { formatReading, formatResult, readingOf } from "./reading.js";
import { correctReading, retractReading } from "./reading-dialogs.js";

/** @typedef {Observation & { number: number }} Numbered */

const FIRST_ROWS = 10;
const MORE_ROWS = 100;

/** A campaign's observations. */
export class ObservationTable {
  #live;
  #rowCount = FIRST_ROWS;
  #wantsSuspects = false;

  /** @param {LiveCampaign} live */
  constructor(live) {
    this.#live = live;
  }

  /** @param {Campaign} campaign */
  view(campaign) {
    const all = this.#live.observations
      .map((observation, index) => ({ ...observation, number: index + 1 }))
      .reverse();
    if (all.length === 0)
      return card("Observations", placeholder("Nothing has been measured yet."));
    const suspects = all.filter(({ suspect }) => suspect);
    const chosen = this.#wantsSuspects && suspects.length > 0 ? suspects : all;
    const list = records("Readings", this.#columns(campaign), chosen.slice(0, this.#rowCount), {
      key: ({ id }) => id,
      style: ({ retracted, suspect }) => (retracted ? "retracted" : suspect ? "suspect" : ""),
    });
    const content = html`${list}${this.#more(chosen.length)}`;
    return card("Observations", content, this.#filter(suspects.length));
  }

  /** @param {number} count */
  #filter(count) {
    if (count === 0) return "";
    const toggle = changing((_, { checked }) => {
      this.#wantsSuspects = checked;
    });
    return html`
      <label class="choice">
        <input type="checkbox" .checked=${this.#wantsSuspects} @change=${toggle}>Only the ${count} suspect
      </label>`;
  }

  /** @param {number} count */
  #more(count) {
    if (count <= this.#rowCount) return "";
    const extend = () => {
      this.#rowCount += MORE_ROWS;
      redraw();
    };
    return html`<button class="quiet" @click=${extend}>Show earlier ones (${count - this.#rowCount})</button>`;
  }

  /**
   * @param {Campaign} campaign
   * @returns {Column<Numbered>[]}
   */
  #columns(campaign) {
    const { api } = this.#live;
    const actions = (/** @type {Numbered} */ reading) => html`
      <button class="quiet" aria-label="Correct reading ${reading.number}"
        @click=${() => correctReading(api, campaign, reading)}>Correct</button>
      <button class="quiet" aria-label="Retract reading ${reading.number}"
        @click=${() => retractReading(api, campaign, reading)}>Retract</button>`;
    return [
      { heading: "No.", style: "muted", cell: ({ number }) => number },
      ...pointColumns(campaign),
      ...resultColumns(campaign),
      { heading: "Notes", style: "notes", cell: notes },
      {
        heading: "Time",
        style: "muted time",
        cell: ({ measured_at, recorded_at }) => formatTime(measured_at || recorded_at),
      },
      {
        heading: "Actions",
        style: "tools",
        cell: (reading) => (reading.retracted || !may("measure") ? "" : actions(reading)),
      },
    ];
  }
}

/**
 * A column for each axis, and one for both of a plate's.
 * @param {Campaign} campaign
 * @returns {Column<Observation>[]}
 */
function pointColumns(campaign) {
  const axes = axesOf(campaign);
  const plate = plateOf(axes);
  /** @type {Column<Observation>[]} */
  const others = axes
    .filter((axis) => axis !== plate?.row && axis !== plate?.column)
    .map((axis) => ({
      heading: titled(axis.name, axis.unit),
      cell: ({ point }) => formatCoordinate(point[axis.name] ?? "", axis),
    }));
  if (!plate) return others;
  const well = (/** @type {Observation} */ { point }) =>
    formatPoint(
      Object.fromEntries([plate.row, plate.column].map(({ name }) => [name, point[name]])),
      axes,
    );
  return [{ heading: "Well", cell: well }, ...others];
}

/**
 * A column for each outcome, and beside an only one what the other readings predict.
 * @param {Campaign} campaign
 * @returns {Column<Observation>[]}
 */
function resultColumns(campaign) {
  const outcomes = outcomesOf(campaign);
  if (outcomes.length === 0) return [{ heading: "Discrepancy", style: "value", cell: discrepancy }];
  /** @type {Column<Observation>[]} */
  const columns = outcomes.map((outcome) => ({
    heading: titled(outcome.name ?? (isTrial(outcome) ? "Result" : "Value"), outcome.unit),
    style: "value",
    cell: (observation) => {
      const [reading, { sd }] = [readingOf(observation, outcome), observation];
      if (reading === undefined) return "";
      return `${formatReading(reading)}${sd == null ? "" : ` ± ${formatExact(sd)}`}`;
    },
  }));
  if (outcomes.length > 1) return columns;
  const [heading, format] = isTrial(outcomes[0])
    ? ["Expected to pass", formatShare]
    : [titled("Expected", outcomes[0].unit), formatNumber];
  return [
    ...columns,
    { heading, style: "muted", cell: ({ expected }) => (expected == null ? "" : format(expected)) },
  ];
}

/** @param {Observation} observation */
function discrepancy({ value, outputs }) {
  return outputs ? formatNumber(Number(value), 6) : formatResult({ value });
}

/** @param {Observation} observation */
function notes({ suspect, checked_outcome, retracted, history, metadata }) {
  const earlier = history.at(-1);
  return [
    suspect ? badge("warning", checked_outcome ? `Suspect ${checked_outcome}` : "Suspect") : "",
    retracted ? badge("plain", "Retracted") : "",
    earlier ? badge("plain", `Corrected, was ${formatResult(earlier)}`) : "",
    metadata == null
      ? ""
      : html`<details><summary>Metadata</summary><pre>${JSON.stringify(metadata, null, 2)}</pre></details>`,
  ];
}
