/** @file The table of readings, newest first, with suspect ones marked. */

/** @import { Campaign, Observation } from "../api/types.js" */
/** @import { Column } from "../ui/parts.js" */
/** @import { LiveCampaign } from "./live.js" */

import { axesOf, plateOf } from "../map/axis.js";
import { changing } from "../ui/form.js";
import { formatExact, formatNumber, formatTime, titled } from "../ui/format.js";
import { badge, card, placeholder, records } from "../ui/parts.js";
import { html, redraw } from "../ui/screen.js";
import { formatCoordinate, formatPoint } from "./points.js";
import { correctReading, retractReading } from "./reading-dialogs.js";
import { unitOf } from "./words.js";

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
    const isLevelSet = campaign.kind === "level_set";
    /** @type {Column<Numbered>} */
    const check = {
      heading: titled("Expected", unitOf(campaign)),
      style: "muted",
      cell: ({ expected }) => (expected == null ? "" : formatNumber(expected)),
    };
    const actions = (/** @type {Numbered} */ reading) => html`
      <button class="quiet" aria-label="Correct reading ${reading.number}"
        @click=${() => correctReading(api, campaign, reading)}>Correct</button>
      <button class="quiet" aria-label="Retract reading ${reading.number}"
        @click=${() => retractReading(api, campaign, reading)}>Retract</button>`;
    return [
      { heading: "No.", style: "muted", cell: ({ number }) => number },
      ...pointColumns(campaign),
      {
        heading: isLevelSet ? titled("Value", campaign.unit) : "Discrepancy",
        style: "value",
        cell: result,
      },
      ...(isLevelSet ? [check] : []),
      { heading: "Notes", style: "notes", cell: notes },
      {
        heading: "Time",
        style: "muted time",
        cell: ({ measured_at, recorded_at }) => formatTime(measured_at || recorded_at),
      },
      {
        heading: "Actions",
        style: "tools",
        cell: (reading) => (reading.retracted ? "" : actions(reading)),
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

/** @param {Observation} observation */
function result({ value, outputs, sd }) {
  return `${outputs ? formatNumber(value, 6) : formatExact(value)}${sd == null ? "" : ` ± ${formatExact(sd)}`}`;
}

/** @param {Observation} observation */
function notes({ suspect, retracted, history, metadata }) {
  const earlier = history.at(-1);
  return [
    suspect ? badge("warning", "Suspect") : "",
    retracted ? badge("plain", "Retracted") : "",
    earlier ? badge("plain", `Corrected, was ${formatExact(earlier.value)}`) : "",
    metadata == null
      ? ""
      : html`<details><summary>Metadata</summary><pre>${JSON.stringify(metadata, null, 2)}</pre></details>`,
  ];
}
