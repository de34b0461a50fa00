/** @file Shows how the server reads a file, and lets the user settle or change that. */

/** @import { Inspection } from "../api/types.js" */
/** @import { ChosenFile } from "../files/chosen.js" */

import { inspectTable } from "../api/campaigns.js";
import { formatReading } from "../campaign/reading.js";
import { refusal } from "../files/choices.js";
import { Feed } from "../ui/feed.js";
import { changing } from "../ui/form.js";
import { formatCount, formatExact, formatNumber } from "../ui/format.js";
import { notice, placeholder, table } from "../ui/parts.js";
import { html, redraw } from "../ui/screen.js";
import { formatShare } from "../ui/share.js";
import { columnFields } from "./columns.js";

const PREVIEW_ROWS = 5;

/** How a file reads as a prior. */
export class FilePreview {
  #signal;
  #onRead;
  /** @type {Feed<Inspection>} */
  #feed;

  /**
   * @param {ChosenFile} file
   * @param {AbortSignal} signal
   * @param {(read: Inspection) => void} onRead
   */
  constructor(file, signal, onRead) {
    this.#onRead = onRead;
    this.file = file;
    this.#signal = signal;
    this.#feed = new Feed(signal);
  }

  /** How the file reads with the present options, once it does. */
  get inspection() {
    return this.#feed.isCurrent && !this.#feed.error ? this.#feed.value : undefined;
  }

  /** The axes that hold numbers. They stay while the file is read again, and so do their fields. */
  get numericAxes() {
    const { axes = [], preview = [] } = this.#feed.value ?? {};
    return axes.filter((axis) => preview.every(({ point }) => typeof point[axis] === "number"));
  }

  /** Forgets how the file was read. */
  readAgain() {
    this.#feed = new Feed(this.#signal);
    redraw();
  }

  view() {
    const { file } = this;
    const read = this.#feed.want([String(file.options)], async () => {
      const inspection = await inspectTable(await file.addTo());
      this.#onRead(inspection);
      return inspection;
    });
    const { error, isCurrent } = this.#feed;
    if (!read && !error) return placeholder("Reading the file…");
    const reset = () => {
      file.options = new URLSearchParams();
      this.readAgain();
    };
    // Until the answer to a choice is here, the last question must not be answered twice.
    return html`
      <div class="stack ${isCurrent ? "" : "behind"}" ?inert=${!isCurrent}>${error ? refusal(error, file, file.choose.bind(file)) : read && sample(read)}</div>
      ${read && html`<div class="fields">${columnFields(read, file.options)}${this.#fillerField()}</div>`}
      ${file.options.size > 0 ? html`<button class="quiet" @click=${reset}>Undo my choices</button>` : ""}`;
  }

  #fillerField() {
    const { options } = this.file;
    const onChange = changing((text) => {
      options.delete("missing");
      for (const filler of text.match(/\S+/g) ?? []) options.append("missing", filler);
    });
    return html`
      <label class="field">
        <span>Fillers that mean “missing”</span>
        <input placeholder="such as -9999" .value=${options.getAll("missing").join(" ")} @change=${onChange}>
      </label>`;
  }
}

/** @param {Inspection} read */
function sample({ axes, value, type, limits = 0, count, skipped, min, max, mean, preview }) {
  const [low, high, middle] = [min, max, mean].map((figure) => formatNumber(figure, 6));
  const left = skipped > 0 ? ` ${skipped} missing were left out.` : "";
  const beyond = limits > 0 ? ` It has ${formatCount(limits, "reading")} beyond a limit.` : "";
  const course =
    type === "pass_fail"
      ? `passes in ${formatShare(mean)} of the trials`
      : `runs from ${low} to ${high}, with a mean of ${middle}`;
  const detail = `${value} ${course}, over ${axes.join(", ")}.${beyond}${left}`;
  const rows = preview.slice(0, PREVIEW_ROWS).map(
    (row) => html`
      <tr>
        ${axes.map((axis) => html`<td>${formatExact(row.point[axis])}</td>`)}
        <td class="value">${formatReading(row.value)}</td>
      </tr>`,
  );
  return html`${notice("good", `Read ${formatCount(count, "value")}`, detail)}${table("The first rows", [...axes, value], rows)}`;
}
