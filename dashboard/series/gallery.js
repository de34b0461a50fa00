/** @file A series' samples as pages of cards, newest first. */

/** @import { SeriesApi } from "../api/series.js" */
/** @import { Series } from "../api/types.js" */
/** @import { Numbered } from "./words.js" */

import { openDialog } from "../ui/dialog.js";
import { picker } from "../ui/form.js";
import { card, placeholder } from "../ui/parts.js";
import { html, redraw, repeat } from "../ui/screen.js";
import { NameSearch } from "../ui/search.js";
import { sampleCard } from "./sample-card.js";
import { SampleMaps, sampleMapKey } from "./sample-maps.js";
import { sampleName } from "./words.js";

const PAGE_SIZE = 24;

/** @type {Record<string, (sample: Numbered) => unknown>} */
const FILTERS = {
  All: () => true,
  Unusual: ({ unusual }) => unusual,
  Failed: ({ verdict }) => verdict === "fail",
  Excluded: ({ excluded }) => excluded,
};

/** The samples of a series. Only the maps of the page that is shown are loaded. */
export class Gallery {
  #api;
  #maps;
  #onChange;
  #search = new NameSearch();
  #filter = "All";
  #page = 0;

  /**
   * @param {SeriesApi} api
   * @param {AbortSignal} signal
   * @param {() => void} onChange Called once a sample has been excluded, included or deleted.
   */
  constructor(api, signal, onChange) {
    this.#api = api;
    this.#maps = new SampleMaps(api, signal);
    this.#onChange = onChange;
  }

  /**
   * @param {Series} series
   * @param {Numbered[]} samples
   */
  view(series, samples) {
    if (samples.length === 0)
      return card(
        "Samples",
        placeholder("None yet. A sample appears here once its measuring is done."),
      );
    const found = samples
      .filter((sample) => FILTERS[this.#filter](sample) && this.#search.finds(sampleName(sample)))
      .reverse();
    const lastPage = Math.max(0, Math.ceil(found.length / PAGE_SIZE) - 1);
    this.#page = Math.min(this.#page, lastPage);
    const shown = found.slice(this.#page * PAGE_SIZE, (this.#page + 1) * PAGE_SIZE);
    this.#maps.keepOnly(shown);
    const item = (/** @type {Numbered} */ sample) =>
      sampleCard(series, sample, this.#maps.view(series, sample), {
        toggle: () => this.#toggle(sample),
        remove: () => this.#remove(sample),
      });
    const content =
      shown.length === 0
        ? placeholder("No sample matches.")
        : html`
          ${sampleMapKey(series)}
          <ul class="samples">${repeat(shown, ({ id }) => id, item)}</ul>
          ${lastPage > 0 ? this.#pager(lastPage) : ""}`;
    return card("Samples", content, this.#tools());
  }

  #tools() {
    const restart = () => {
      this.#page = 0;
    };
    const filter = picker(
      "Show",
      Object.keys(FILTERS).map((name) => [name, name]),
      {
        chosen: this.#filter,
        onChoose: (name) => {
          this.#filter = name;
          restart();
        },
      },
    );
    return html`<div class="row at-foot">${filter}${this.#search.view(restart)}</div>`;
  }

  /** @param {number} lastPage */
  #pager(lastPage) {
    const turn =
      (/** @type {number} */ pages) => (/** @type {Event & { target: Element }} */ event) => {
        this.#page = Math.max(0, this.#page + pages);
        event.target.closest(".card")?.scrollIntoView();
        redraw();
      };
    return html`
      <nav class="row pager" aria-label="Pages of samples">
        <button ?disabled=${this.#page === 0} @click=${turn(-1)}>Newer</button>
        <span class="muted">Page ${this.#page + 1} of ${lastPage + 1}</span>
        <button ?disabled=${this.#page === lastPage} @click=${turn(1)}>Older</button>
      </nav>`;
  }

  /** @param {Numbered} sample */
  async #toggle({ id, excluded }) {
    await this.#api.setExcluded(id, !excluded);
    this.#onChange();
  }

  /** @param {Numbered} sample */
  #remove(sample) {
    return openDialog({
      title: `Delete ${sampleName(sample)}?`,
      content: html`<p>Its readings go for good. To keep them on record, exclude it instead.</p>`,
      confirm: "Delete",
      action: async () => {
        await this.#api.deleteSample(sample.id);
        this.#onChange();
      },
    });
  }
}
