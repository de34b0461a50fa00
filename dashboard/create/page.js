/** @file Creates a campaign from a file. */

/** @import { ChosenFile } from "../files/chosen.js" */

import { createCampaign } from "../api/campaigns.js";
import { isPassing, RequestError } from "../api/request.js";
import { refusal } from "../files/choices.js";
import { fileInput, onDrop } from "../files/chosen.js";
import { attempt, formError, submitting } from "../ui/form.js";
import { sentence } from "../ui/format.js";
import { card } from "../ui/parts.js";
import { html } from "../ui/screen.js";
import { goalFields, goalIn, moreFields } from "./goal.js";
import { placeFields, placeIn } from "./place.js";
import { FilePreview } from "./preview.js";
import { requirementFields, requirementIn } from "./requirement.js";
import { SiteFiles } from "./sites.js";
import { SoughtFields } from "./sought.js";

/** The page for a new campaign. */
export class CreatePage {
  title = "New campaign";
  #signal;
  /** @type {FilePreview | undefined} */
  #preview;
  #sites = new SiteFiles();
  #sought = new SoughtFields();
  /** @type {{ error: Error, file: ChosenFile, form: HTMLFormElement } | undefined} Why a file stopped the last try. */
  #refused;

  /**
   * @param {AbortSignal} signal Aborts when the user leaves.
   * @param {ChosenFile} [file] One that was dropped on the page before.
   */
  constructor(signal, file) {
    this.#signal = signal;
    onDrop(signal, (dropped) => this.#take(dropped));
    if (file) this.#take(file);
  }

  view() {
    const preview = this.#preview;
    const zone = html`
      <label class="drop-zone">
        <strong>${preview?.file.name ?? "Drop a file here, or choose one"}</strong>
        <span class="muted">
          ${preview ? "Drop or choose another to replace it" : "CSV or other text, Excel, a matrix, a well plate, an ESRI grid or npy"}
        </span>
        ${fileInput((file) => this.#take(file))}
      </label>`;
    return html`
      <div class="narrow stack">
        <div class="heading">
          <div>
            <h1>New campaign</h1>
            <p class="muted">A similar sample's values give the domain and a first guess.</p>
          </div>
        </div>
        ${card("1. A map of a similar sample", html`${zone}${preview?.view()}`)}
        ${preview ? card("2. What to find", html`${this.#form(preview)}${this.#refusal(preview)}`) : ""}
      </div>`;
  }

  /** @param {ChosenFile} file */
  #take(file) {
    this.#preview = new FilePreview(file, this.#signal);
    document.querySelector(".error")?.replaceChildren();
  }

  /** @param {FilePreview} preview */
  #form(preview) {
    return html`
      <form class="stack" @submit=${submitting((form) => this.#create(form, preview))}>
        ${goalFields(this.#sought.main(preview.inspection))}
        ${requirementFields}
        ${placeFields(preview.numericAxes, this.#sites.view("region"))}
        ${moreFields(preview.numericAxes, this.#sought.more(), this.#sites.view("candidates", "cells"))}
        ${formError}
        <div class="actions"><button class="primary" ?disabled=${!preview.inspection}>Create campaign</button></div>
      </form>`;
  }

  /** @param {FilePreview} preview */
  #refusal(preview) {
    if (!this.#refused) return "";
    const { error, file, form } = this.#refused;
    if (file !== preview.file && ![...this.#sites.files.values()].includes(file)) return "";
    const retry = () => attempt(form, () => this.#create(form, preview));
    return html`<section class="upload"><h3>${file.name}</h3>${refusal(error, file, retry)}</section>`;
  }

  /**
   * @param {HTMLFormElement} form
   * @param {FilePreview} preview
   */
  async #create(form, preview) {
    this.#refused = undefined;
    const axes = preview.numericAxes;
    const spec = {
      ...this.#sought.read(form),
      ...goalIn(form, axes),
      require: requirementIn(form),
      ...placeIn(form, axes),
    };
    const body = new FormData();
    body.set("spec", JSON.stringify(spec));
    const files = new Map([["prior", preview.file], ...this.#sites.files]);
    const previewed = preview.file.savedAt;
    for (const [field, file] of files) await file.addTo(body, field, `${field}.`);
    if (preview.file.savedAt !== previewed) {
      preview.readAgain();
      throw new Error(
        "The file has changed, and was read again. Check the preview, then create the campaign.",
      );
    }
    try {
      const { id } = await createCampaign(body);
      if (!this.#signal.aborted) location.hash = `#/campaigns/${id}`;
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (isPassing(error))
        throw new Error(`${sentence(error.message)} Trying again makes no second campaign.`);
      const file = files.get(error.problem.parameter?.split(".")[0] ?? "");
      if (!file) throw error;
      this.#refused = { error, file, form };
    }
  }
}
