/** @file Narrows the front page down. The choice is kept in the address, so going back finds it. */

/** @import { Campaign, Series } from "../api/types.js" */

import { nameOf } from "../campaign/words.js";
import { seriesName } from "../series/words.js";
import { picker } from "../ui/form.js";
import { html } from "../ui/screen.js";
import { NameSearch } from "../ui/search.js";

/** @typedef {{ campaigns: Campaign[], series: Series[] }} Lists */

/** A part of a name, a tag and a series, any of which may be left open. */
export class ListFilter {
  #query;
  #search;

  /** @param {URLSearchParams} query */
  constructor(query) {
    this.#query = query;
    this.#search = new NameSearch(query.get("name") ?? "");
  }

  /**
   * @param {Lists} all
   * @returns {Lists}
   */
  apply({ campaigns, series }) {
    return {
      campaigns: campaigns.filter((one) => this.#keeps(one, nameOf(one), one.series)),
      series: series.filter((one) => this.#keeps(one, seriesName(one), one.id)),
    };
  }

  /** @param {Lists} all */
  view({ campaigns, series }) {
    const tags = [...series, ...campaigns].flatMap((one) => one.tags ?? []);
    const sorted = [...new Map(tags.map((tag) => [tag.toLowerCase(), tag]))].sort();
    return html`
      <search class="filters inline">
        ${this.#search.view(() => this.#set("name", this.#search.text))}
        ${this.#picker("Tag", "tag", sorted)}
        ${this.#picker(
          "Series",
          "series",
          series.map((one) => [one.id, seriesName(one)]),
        )}
      </search>`;
  }

  /**
   * @param {Campaign | Series} item
   * @param {string} name
   * @param {string | null} [series]
   */
  #keeps({ tags }, name, series) {
    const [wantedTag, wantedSeries] = [this.#chosen("tag"), this.#chosen("series")];
    return (
      this.#search.finds(name) &&
      (!wantedTag || tags?.some((tag) => tag.toLowerCase() === wantedTag)) &&
      (!wantedSeries || series === wantedSeries)
    );
  }

  /**
   * @param {string} label
   * @param {string} key
   * @param {[value: string, text: string][]} options
   */
  #picker(label, key, options) {
    const chosen = this.#chosen(key);
    // What an old address names may be gone, and must still be seen to filter.
    if (chosen && options.every(([value]) => value !== chosen)) options.push([chosen, chosen]);
    if (options.length === 0) return "";
    const onChoose = (/** @type {string} */ value) => this.#set(key, value);
    return picker(label, [["", "any"], ...options], { chosen, onChoose });
  }

  /** @param {string} key */
  #chosen(key) {
    return this.#query.get(key)?.toLowerCase() ?? "";
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  #set(key, value) {
    if (value) this.#query.set(key, value);
    else this.#query.delete(key);
    history.replaceState(null, "", this.#query.size > 0 ? `#/?${this.#query}` : "#/");
  }
}
