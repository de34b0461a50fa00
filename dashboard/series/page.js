/** @file One series: how its samples have come out, and what can be done with it. */

/** @import { Campaign, Series } from "../api/types.js" */
/** @import { ChosenFile } from "../files/chosen.js" */
/** @import { Numbered } from "./words.js" */

import { may } from "../api/access.js";
import { SeriesApi } from "../api/series.js";
import { aimOf } from "../campaign/words.js";
import { chart } from "../chart/responsive.js";
import { Bundle } from "../files/bundle.js";
import { fileInput } from "../files/chosen.js";
import { Delivery } from "../files/delivery.js";
import { savingAs } from "../files/save.js";
import { requirementOf, requirementWords } from "../level-set/answer.js";
import { campaignList } from "../list/campaigns.js";
import { openDialog } from "../ui/dialog.js";
import { field, formError, optionalTextIn } from "../ui/form.js";
import { formatCount } from "../ui/format.js";
import { badge, card, placeholder, trouble } from "../ui/parts.js";
import { Poll } from "../ui/poll.js";
import { html, redraw } from "../ui/screen.js";
import { tagLinks } from "../ui/tags.js";
import { seriesFigures } from "./figures.js";
import { Gallery } from "./gallery.js";
import { PlanPanel } from "./plan.js";
import { SavingsPanel } from "./savings.js";
import { drawReadings, drawShares } from "./trends.js";
import { seriesName } from "./words.js";

/** The page of a series. */
export class SeriesPage {
  #api;
  #poll;
  #gallery;
  #plan;
  #savings;
  /** @type {{ series: Series, samples: Numbered[] } | undefined} */
  #numbered;
  /** @type {Delivery | undefined} */
  #delivery;

  /**
   * @param {string} id
   * @param {AbortSignal} signal Aborts when the user leaves.
   */
  constructor(id, signal) {
    this.#api = new SeriesApi(id);
    this.#poll = new Poll(signal, () => this.#read());
    this.#gallery = new Gallery(this.#api, signal, () => this.#poll.refresh());
    this.#plan = new PlanPanel(this.#api, signal);
    this.#savings = new SavingsPanel(this.#api, signal);
  }

  get title() {
    const series = this.#poll.latest()?.series;
    return series ? seriesName(series) : "Series";
  }

  get hasUnsaved() {
    return this.#delivery?.isSending;
  }

  view() {
    const latest = this.#poll.latest();
    const problem = trouble(this.#poll.error, this.#poll.readAt);
    if (!latest) return problem || placeholder("Loading…");
    const { series, samples, underWay } = latest;
    const trends = () => html`
      ${seriesFigures(series, samples)}
      <div class="halves">
        ${card("Share in the target", chart(drawShares, samples, requirementOf(series)?.limit))}
        ${card("Readings used", chart(drawReadings, samples))}
      </div>`;
    return html`
      ${this.#heading(series)}${problem}${this.#newSamples()}
      ${samples.length > 0 ? trends() : ""}${underWayList(underWay)}
      ${this.#gallery.view(series, samples)}
      <div class="halves">${this.#plan.view(series)}${this.#savings.view(series)}</div>`;
  }

  async #read() {
    // In this order, a campaign that ends in between is shown twice rather than not at all.
    const underWay = await this.#api.campaignsUnderWay();
    const series = await this.#api.read();
    // The charts are drawn again for each new list.
    if (series !== this.#numbered?.series) {
      const samples = (series.samples ?? []).map((sample, at) => ({ ...sample, number: at + 1 }));
      this.#numbered = { series, samples };
    }
    return { ...this.#numbered, underWay };
  }

  /** @param {Series} series */
  #heading(series) {
    const name = seriesName(series);
    const input = fileInput((...files) => this.#addSamples(files), { multiple: true });
    const adder = html`<label class="button" ?inert=${this.hasUnsaved}>Add samples${input}</label>`;
    return html`
      <div class="heading">
        <div><h1>${name}</h1><p class="muted">${aimOf(series)}. ${requirementWords(series)}</p>${tagLinks(series)}</div>
        <div class="row wrapping">
          <span role="status" aria-label="Connection">${this.#freshness(series)}</span>
          <form @submit=${savingAs(`${name} samples.csv`, () => this.#api.file("samples.csv"))}>
            <button>Download the samples</button>${formError}
          </form>
          ${may("manage") ? adder : ""}
          <a class="button" href="#/${this.#api.path}/settings">Settings</a>
          ${may("measure") ? html`<button class="primary" @click=${() => this.#startSample()}>Start the next sample</button>` : ""}
        </div>
      </div>`;
  }

  /** @param {Series} series */
  #freshness({ revision, reviewed_revision }) {
    if (this.#poll.error) return badge("warning", "Stale");
    return reviewed_revision < revision ? badge("plain", "Updating…") : badge("good", "Live");
  }

  #newSamples() {
    if (!this.#delivery) return "";
    const close = () => {
      this.#delivery = undefined;
      redraw();
    };
    const closer = html`<button class="quiet" ?disabled=${this.hasUnsaved} @click=${close}>Close</button>`;
    return card("New samples", this.#delivery.view(), closer);
  }

  /** @param {ChosenFile[]} files */
  #addSamples(files) {
    const bundle = new Bundle(Bundle.numbered("history", files));
    const store = async () => {
      const { samples } = await this.#api.addSamples(await bundle.toForm());
      this.#poll.refresh();
      return `Added ${formatCount(samples.length, "sample")}.`;
    };
    this.#delivery = new Delivery(files, store, (error) => bundle.blamed(error));
  }

  #startSample() {
    return openDialog({
      title: "Start the next sample",
      content: field("Name of the sample", "name", { hint: "such as lot 7 slot 3" }),
      confirm: "Start",
      action: async (form) => {
        const { id } = await this.#api.startSample(optionalTextIn(form, "name"));
        location.hash = `#/campaigns/${id}`;
      },
    });
  }
}

/** @param {Campaign[]} campaigns */
function underWayList(campaigns) {
  return campaigns.length > 0 ? card("Under way", campaignList(campaigns)) : "";
}
