/** @file The front page: the series and the campaigns, newest first. */

/** @import { Lists } from "./filter.js" */

import { listCampaigns } from "../api/campaigns.js";
import { listSeries } from "../api/series.js";
import { placeholder, trouble } from "../ui/parts.js";
import { Poll } from "../ui/poll.js";
import { html } from "../ui/screen.js";
import { campaignList } from "./campaigns.js";
import { ListFilter } from "./filter.js";
import { seriesList } from "./series.js";

/** The page that lists every series and campaign. */
export class ListPage {
  #poll;
  #filter;

  /**
   * @param {AbortSignal} signal Aborts when the user leaves.
   * @param {URLSearchParams} query What to show.
   */
  constructor(signal, query) {
    this.#filter = new ListFilter(query);
    // The lists are read from stored summaries, so polling them causes no fit.
    this.#poll = new Poll(signal, async () => {
      const [campaigns, series] = await Promise.all([listCampaigns(), listSeries()]);
      return { campaigns, series };
    });
  }

  get title() {
    return this.#poll.latest()?.series.length ? "Series and campaigns" : "Campaigns";
  }

  view() {
    const lists = this.#poll.latest();
    return html`
      <div class="heading">
        <h1>${this.title}</h1>
        <a class="button" href="#/new/import">Import</a>
        ${lists?.series.length ? html`<a class="button" href="#/new/series">New series</a>` : ""}
        <a class="button primary" href="#/new">New campaign</a>
      </div>
      ${trouble(this.#poll.error, this.#poll.readAt)}${lists && this.#lists(lists)}`;
  }

  /** @param {Lists} all */
  #lists(all) {
    if (all.campaigns.length + all.series.length === 0) return welcome;
    const { campaigns, series } = this.#filter.apply(all);
    const heading = all.series.length > 0 ? html`<h2>Campaigns</h2>` : "";
    return html`
      ${this.#filter.view(all)}
      ${series.length > 0 ? html`<h2>Series</h2>${seriesList(series)}` : ""}
      ${campaigns.length > 0 ? html`${heading}${campaignList(campaigns)}` : ""}
      ${campaigns.length + series.length === 0 ? placeholder("Nothing matches.") : ""}`;
  }
}

const welcome = html`
  <section class="card welcome">
    <img src="dashboard/icon.svg" alt="">
    <h2>Find where a measurement crosses a threshold</h2>
    <p class="muted">
      Drop in the map of a similar sample. Strandline says where to measure next, and when to stop.
    </p>
    <a class="button primary" href="#/new">Start from a file</a>
    <a href="#/new/axes">I have no file</a>
  </section>`;
