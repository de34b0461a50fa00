/** @file One file of readings on its way to the server, and the questions that it raises. */

/** @import { Campaign, Conflict, Told } from "../api/types.js" */
/** @import { ChosenFile } from "../files/chosen.js" */
/** @import { LiveCampaign } from "./live.js" */

import { isPassing, RequestError } from "../api/request.js";
import { refusal } from "../files/choices.js";
import { sendAgain } from "../files/delivery.js";
import { axesOf } from "../map/axis.js";
import { formatCount, titled } from "../ui/format.js";
import { notice, table } from "../ui/parts.js";
import { html, redraw } from "../ui/screen.js";
import { outcomesOf } from "./outcomes.js";
import { formatPoint } from "./points.js";
import { formatResult } from "./reading.js";

const MOST_LISTED = 20;

/** @typedef {{ option: string, cause: string, answers: [value: string, text: string][] }} Question */

/** @type {Question} */
const CHANGED = {
  option: "changed",
  cause: "Another value is already stored for these rows.",
  answers: [["correct", "Replace the stored values"]],
};
/** @type {Question} */
const REPEATED = {
  option: "duplicates",
  cause: "These rows equal readings that are already stored.",
  answers: [
    ["skip", "They were sent before: skip them"],
    ["keep", "They were measured again: add them"],
  ],
};

/** It is sent at once, and again after each question is settled. */
export class Upload {
  #live;
  /** @type {Told | Error | undefined} Nothing while it is on its way. */
  #result;

  /**
   * @param {LiveCampaign} live
   * @param {ChosenFile} file
   */
  constructor(live, file) {
    this.#live = live;
    this.file = file;
    this.#send();
  }

  get isSending() {
    return this.#result === undefined;
  }

  get isStored() {
    return !this.isSending && !(this.#result instanceof Error);
  }

  /**
   * @param {Campaign} campaign
   * @param {() => void} dismiss
   */
  view(campaign, dismiss) {
    const result = this.#result;
    const { name } = this.file;
    if (!result) return html`<p class="muted" role="status">Sending ${name}…</p>`;
    if (!(result instanceof Error))
      return html`<p class="outcome" role="status">${name}: ${counts(result)}</p>`;
    return html`
      <section class="upload" aria-label=${name}>
        <header class="row"><h3>${name}</h3><button class="quiet" @click=${dismiss}>Cancel</button></header>
        ${this.#trouble(campaign, result)}
      </section>`;
  }

  async #send() {
    this.#result = undefined;
    redraw();
    this.#result = await this.file
      .addTo()
      .then((form) => this.#live.api.tellFile(form))
      .catch((error) => error);
    redraw();
  }

  /**
   * @param {Campaign} campaign
   * @param {Error} error
   */
  #trouble(campaign, error) {
    const send = () => this.isSending || this.#send();
    if (isPassing(error)) return sendAgain(error, "no row", send);
    const choose = (/** @type {string} */ option, /** @type {string} */ value) => {
      this.file.choose(option, value);
      send();
    };
    const conflicts = (error instanceof RequestError && error.problem.conflicts) || [];
    if (conflicts.length === 0) return refusal(error, this.file, choose);
    const changed = conflicts.filter(({ suggestion }) => suggestion);
    const [{ option, cause, answers }, rows] =
      changed.length > 0 ? [CHANGED, changed] : [REPEATED, conflicts];
    const buttons = answers.map(
      ([value, text]) => html`<button @click=${() => choose(option, value)}>${text}</button>`,
    );
    return html`
      ${notice("plain", "Nothing is stored yet", cause)}${this.#conflicts(campaign, rows)}
      <div class="choices">${buttons}</div>`;
  }

  /**
   * @param {Campaign} campaign
   * @param {Conflict[]} conflicts
   */
  #conflicts(campaign, conflicts) {
    const rows = conflicts.slice(0, MOST_LISTED).map(({ row, observation, old, new: told }) => {
      const point = this.#live.observations.find(({ id }) => id === observation)?.point ?? {};
      return html`
        <tr>
          <td class="muted">${row}</td>
          <td>${formatPoint(point, axesOf(campaign))}</td>
          <td>${formatShown(old)}</td>
          <td class="value">${told == null ? "no reading" : formatShown(told)}</td>
        </tr>`;
    });
    const outcomes = outcomesOf(campaign);
    const unit = outcomes.length === 1 ? outcomes[0].unit : undefined;
    const values = ["Stored", "File"].map((name) => titled(name, unit));
    const rest = conflicts.length - rows.length;
    return html`
      ${table("The rows in question", ["Row", "Point", ...values], rows)}
      ${rest > 0 ? html`<p class="muted">And ${formatCount(rest, "more row")}.</p>` : ""}`;
  }
}

/** @param {Conflict["old"]} shown */
function formatShown(shown) {
  return formatResult(typeof shown === "object" ? { values: shown } : { value: shown });
}

/** @param {Told} told */
function counts({ stored = 0, corrected, already_stored, skipped }) {
  const replaced = corrected ? `${corrected} corrected, ` : "";
  return `Stored ${formatCount(stored, "row")}; ${replaced}${already_stored} already stored, ${skipped} skipped.`;
}
