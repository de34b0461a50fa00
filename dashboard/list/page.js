/** @file The front page: the series and the campaigns, newest first. */

/** @import { Campaign, Series } from "../api/types.js" */

import { listCampaigns } from "../api/campaigns.js";
import { listSeries } from "../api/series.js";
import { nameOf } from "../campaign/words.js";
import { seriesName } from "../series/words.js";
import { placeholder, trouble } from "../ui/parts.js";
import { Poll } from "../ui/poll.js";
import { html } from "../ui/screen.js";
import { NameSearch } from "../ui/search.js";
import { campaignList } from "./campaigns.js";
import { seriesList } from "./series.js";

/** The page that lists every series and campaign. */
export class ListPage {
  #poll;
  #search = new NameSearch();

  /** @param {AbortSignal} signal Aborts when the user leaves. */
  constructor(signal) {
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
        ${lists?.campaigns.length || lists?.series.length ? this.#search.view() : ""}
        <a class="button primary" href="#/new">New campaign</a>
      </div>
      ${trouble(this.#poll.error, this.#poll.readAt)}${lists && this.#lists(lists)}`;
  }

  /** @param {{ campaigns: Campaign[], series: Series[] }} all */
  #lists(all) {
    const campaigns = all.campaigns.filter((campaign) => this.#search.finds(nameOf(campaign)));
    const series = all.series.filter((one) => this.#search.finds(seriesName(one)));
    if (all.series.length === 0) {
      if (all.campaigns.length === 0) return welcome;
      if (campaigns.length === 0) return placeholder("No campaign has that in its name.");
      return campaignList(campaigns);
    }
    if (campaigns.length + series.length === 0)
      return placeholder("No series or campaign has that in its name.");
    return html`
      ${series.length > 0 ? html`<h2>Series</h2>${seriesList(series)}` : ""}
      ${campaigns.length > 0 ? html`<h2>Campaigns</h2>${campaignList(campaigns)}` : ""}`;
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
  </section>`;
