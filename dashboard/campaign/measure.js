/** @file The card for measuring by hand: ask for points, then answer them. */

/** @import { Campaign, Suggestion } from "../api/types.js" */
/** @import { ChosenFile } from "../files/chosen.js" */
/** @import { LiveCampaign } from "./live.js" */

import { fileInput } from "../files/chosen.js";
import { saveAs } from "../files/save.js";
import { axesOf } from "../map/axis.js";
import { formError, numberIn, picker, submitting } from "../ui/form.js";
import { card } from "../ui/parts.js";
import { ifAllowed } from "../ui/permission.js";
import { html, redraw, repeat } from "../ui/screen.js";
import { answerFor, takesOutputs } from "./answer.js";
import { CLIENT } from "./client.js";
import { failureList } from "./failures.js";
import { addReading } from "./reading-dialogs.js";
import { SuggestionList } from "./suggestions.js";
import { Upload } from "./upload.js";
import { nameOf, stopWords } from "./words.js";

/** @type {[string, string][]} */
const RESULTS = [
  ["outputs", "its outputs"],
  ["value", "its discrepancy alone"],
];

/** Asking and telling. */
export class MeasurePanel {
  #live;
  #suggestions;
  /** @type {Upload[]} */
  #uploads = [];
  /** How a simulator's run is told. */
  #result = "outputs";
  /** What the last action came to. */
  #outcome = "";

  /** @param {LiveCampaign} live */
  constructor(live) {
    this.#live = live;
    this.#suggestions = new SuggestionList(live, (outcome) => {
      this.#outcome = outcome;
    });
  }

  /** Whether readings were entered that the server may not have. */
  get hasUnsaved() {
    return this.#suggestions.hasUnsaved || this.#uploads.some(({ isSending }) => isSending);
  }

  /** @param {Campaign} campaign */
  view(campaign) {
    const controls = () => this.#controls(campaign);
    // A reading that is not stored stays in sight, whatever token has been given since.
    if (this.hasUnsaved) return card("Measure", controls());
    return card("Measure", ifAllowed("measure", "ask for points or send readings", controls));
  }

  /** @param {Campaign} campaign */
  #controls(campaign) {
    const { api, failures } = this.#live;
    const axes = axesOf(campaign);
    const answer = answerFor(campaign, this.#result === "value");
    const onChoose = (/** @type {string} */ result) => {
      this.#result = result;
    };
    const ask = submitting((form, button) =>
      button === "list" ? this.#askForList(form, campaign) : this.#ask(form),
    );
    return html`
      ${takesOutputs(campaign) ? picker("Tell a run by", RESULTS, { chosen: this.#result, onChoose }) : ""}
      ${this.#suggestions.view(answer, axes)}
      <form class="stack" @submit=${ask}>
        <div class="row wrapping">
          <button id="ask" class="primary">Ask for</button>
          <input class="short" name="count" value="1" inputmode="numeric" aria-label="Number of points">
          <span class="muted">more</span>
          <button class="quiet" value="list">Ask as a spreadsheet</button>
        </div>
        ${formError}
      </form>
      <p class="outcome" role="status">${this.#outcome}</p>
      <div class="row">
        <button class="quiet" @click=${() => addReading(api, campaign, answer)}>Add a reading</button>
        <label class="button quiet">Upload readings${fileInput((file) => this.#upload(file))}</label>
      </div>
      ${repeat(
        this.#uploads,
        (upload) => upload,
        (upload) => upload.view(campaign, () => this.#dismiss(upload)),
      )}
      ${failureList(failures, axes, (failure) => this.#undo(failure))}`;
  }

  /** @param {HTMLFormElement} form */
  async #ask(form) {
    const count = numberIn(form, "count");
    this.#outcome = "";
    const { suggestions, stop } = await this.#live.api.ask(count, CLIENT);
    if (suggestions.length < count) this.#outcome = stopWords(stop)?.detail ?? "";
    this.#suggestions.expect(suggestions[0]?.id);
  }

  /**
   * @param {HTMLFormElement} form
   * @param {Campaign} campaign
   */
  async #askForList(form, campaign) {
    const list = await this.#live.api.askForList(numberIn(form, "count"), CLIENT);
    saveAs(`${nameOf(campaign)} work-list.csv`, list);
    this.#outcome = "Fill the work list in, and upload it.";
  }

  /** @param {Suggestion} failure */
  async #undo({ id }) {
    await this.#live.api.tell({ suggestion: id, failed: "undo" });
    this.#outcome = "";
    this.#suggestions.expect(id);
  }

  /**
   * Another file's open question stays on the screen.
   * @param {ChosenFile} file
   */
  #upload(file) {
    const staying = this.#uploads.filter(
      (earlier) => earlier.isSending || (!earlier.isStored && earlier.file.name !== file.name),
    );
    this.#uploads = [...staying, new Upload(this.#live, file)];
  }

  /** @param {Upload} upload */
  #dismiss(upload) {
    this.#uploads = this.#uploads.filter((other) => other !== upload);
    redraw();
  }
}
