/** @file The form for a new campaign or series, whose axes come from files or are typed in. */

/** @import { Inspection } from "../api/types.js" */
/** @import { ChosenFile } from "../files/chosen.js" */
/** @import { HistorySource, MapSource } from "./sources.js" */

import { RequestError } from "../api/request.js";
import { axisFields, blankAxis, numericAxes } from "../edit/axes.js";
import { choice, entry, folded } from "../edit/controls.js";
import { Draft } from "../edit/draft.js";
import { goalFields } from "../edit/goal.js";
import { limitFields } from "../edit/limits.js";
import { namingFields } from "../edit/naming.js";
import { TEXT } from "../edit/notations.js";
import { blankRule, outcomeFields } from "../edit/outcomes.js";
import { sendDraft } from "../edit/send.js";
import { Bundle, FileQuestion } from "../files/bundle.js";
import { refusal } from "../files/choices.js";
import { onDrop } from "../files/chosen.js";
import { attempt, changing, formError, submitting } from "../ui/form.js";
import { formatNumber } from "../ui/format.js";
import { card } from "../ui/parts.js";
import { drawNow, html } from "../ui/screen.js";
import { BY_AXIS, fileAxisFields, joinedByAxis } from "./file-axes.js";
import { SiteFiles } from "./sites.js";
import { createAndOpen } from "./submit.js";

/** @type {[string, string][]} */
const DOMAINS = [
  ["", "the area that the file covers"],
  ["points", "only the file's own points"],
  ["box", "the box around its points"],
];

/** @typedef {{ error: Error, file?: ChosenFile, form: HTMLFormElement }} Refused How files stopped the last try. */

/** Where to measure and what to find. What was typed stays when the source of the axes changes. */
export class NewLevelSet {
  #signal;
  #source;
  #hasFile;
  #draft = new Draft({ ...blankRule(), domain: { axes: [blankAxis(), blankAxis()] } });
  #sites = new SiteFiles();
  #question = new FileQuestion();
  #fileType = "number";
  /** @type {string | undefined} The answer to whether a file's angles wrap. */
  #period;
  /** @type {Refused | undefined} */
  #refused;

  /**
   * @param {typeof MapSource | typeof HistorySource} Source
   * @param {AbortSignal} signal Aborts when the user leaves.
   * @param {ChosenFile[]} files
   * @param {boolean} hasFile Whether to start with the axes from files.
   */
  constructor(Source, signal, files, hasFile) {
    this.#signal = signal;
    this.#source = new Source(signal, (read) => this.#follow(read));
    this.#hasFile = hasFile;
    onDrop(signal, this.#take);
    if (files.length > 0) this.#take(...files);
  }

  view() {
    const source = this.#source;
    const files = card("1. What is known", source.view(this.#take));
    const hasForm = !this.#hasFile || source.files.length > 0;
    return html`
      ${this.#switch()}${this.#hasFile ? files : ""}${hasForm ? this.#form() : ""}
      ${this.#refused && html`<div id="question" class="stack" tabindex="-1">${this.#refusal(this.#refused)}</div>`}`;
  }

  #take = (/** @type {ChosenFile[]} */ ...files) => {
    this.#source.take(files);
    [this.#hasFile, this.#period, this.#refused] = [true, undefined, undefined];
    document.querySelector(".error")?.replaceChildren();
  };

  /**
   * A file of passes and fails sets the type of reading, which the user may still change.
   * @param {Inspection} read
   */
  #follow({ type = "number" }) {
    const { root } = this.#draft;
    const isNews = type !== this.#fileType && type !== root.at("type").value;
    this.#fileType = type;
    if (isNews && !root.at("outcomes").value) root.assign(blankRule(type));
  }

  #switch() {
    const option = (/** @type {string} */ label, /** @type {boolean} */ hasFile) => {
      const choose = changing(() => {
        [this.#hasFile, this.#refused] = [hasFile, undefined];
      });
      return html`
        <label class="choice">
          <input type="radio" name="source" .checked=${this.#hasFile === hasFile} @change=${choose}>${label}
        </label>`;
    };
    return html`<fieldset aria-label="How to start">${option(this.#source.label, true)}${option("Without a file", false)}</fieldset>`;
  }

  #form() {
    const [{ root }, source, hasFile] = [this.#draft, this.#source, this.#hasFile];
    const domain = root.at("domain");
    const axes = hasFile ? source.numericAxes : numericAxes(domain);
    const read = hasFile ? source.inspection : undefined;
    const hint = read && `${formatNumber(read.min)} to ${formatNumber(read.max)} in the file`;
    const usualName = hasFile && source.files.length === 1 ? source.files[0].stem : undefined;
    const sought = html`
      ${outcomeFields(root, { hasTrials: source.collection === "campaigns", hint })}
      ${hasFile ? [fileAxisFields(root, axes), this.#siteFields()] : ""}${goalFields(root, axes)}`;
    return html`
      <form class="stack" @submit=${submitting((form) => this.#create(form))}>
        ${hasFile ? "" : card("1. Where to measure", [axisFields(domain), limitFields(domain), this.#siteFields()])}
        ${card("2. What to find", sought)}
        ${card("3. Name and tags", namingFields(root, usualName))}
        ${formError}
        <div class="actions"><button class="primary" ?disabled=${hasFile && !source.isReady}>Create ${source.noun}</button></div>
      </form>`;
  }

  #siteFields() {
    const { root } = this.#draft;
    const content = html`
      <div class="fields">
        ${this.#sites.view("region")}${entry("Coordinate system", root.at("crs"), TEXT, "EPSG:…")}
        <p class="muted whole">The outline must be in the coordinates of the axes. Nothing is converted.</p>
        ${this.#sites.view("candidates", "cells")}
        ${this.#hasFile ? choice("Measure within", root.at("domain_from"), DOMAINS) : ""}
      </div>`;
    return folded("A site's outline, or listed points", content);
  }

  /** @param {Refused} refused */
  #refusal({ error, file, form }) {
    const retry = () => attempt(form, () => this.#create(form));
    const { files } = this.#source;
    if (file) {
      const isStillThere = [...files, ...this.#sites.files.values()].includes(file);
      return isStillThere ? this.#question.view(error, file, files, retry) : "";
    }
    return refusal(error, undefined, (_, period) => {
      this.#period = period;
      retry();
    });
  }

  /** @param {HTMLFormElement} form */
  #create(form) {
    this.#refused = undefined;
    const [draft, source] = [this.#draft, this.#source];
    const bundle = new Bundle([...(this.#hasFile ? source.entries : []), ...this.#sites.files]);
    const send = async () => {
      const spec = this.#hasFile
        ? joinedByAxis(draft.read(["domain"]), source.numericAxes)
        : draft.read([...BY_AXIS, "domain_from"]);
      if (this.#hasFile) spec.period ??= this.#period;
      const files = await (this.#hasFile
        ? source.formOf(bundle, Boolean(spec.outcomes))
        : bundle.toForm());
      await createAndOpen(source.collection, spec, this.#signal, files);
    };
    return sendDraft(draft, form, () =>
      send().catch((error) => {
        const file = bundle.blamed(error);
        if (!file && !asksForPeriod(error)) throw error;
        this.#refused = { error, file, form };
        drawNow();
        document.getElementById("question")?.focus();
      }),
    );
  }
}

/** @param {unknown} error */
function asksForPeriod(error) {
  return error instanceof RequestError && error.problem.choices?.[0]?.parameter === "period";
}
