/** @file The list of campaigns, newest first. */

/** @import { Campaign, LevelSet } from "../api/types.js" */

import { listCampaigns } from "../api/campaigns.js";
import { aimOf, nameOf, STALLED, stallOf, stopTone, stopWords } from "../campaign/words.js";
import { answerOf, verdictOf } from "../level-set/answer.js";
import { Feed } from "../ui/feed.js";
import { changing } from "../ui/form.js";
import { formatDay, formatNumber } from "../ui/format.js";
import { badge, contained, placeholder, trouble } from "../ui/parts.js";
import { html, redraw, repeat } from "../ui/screen.js";

/** The list is read from stored summaries, so polling it causes no fit. */
const POLL_MS = 3000;

/** The page that lists every campaign. */
export class ListPage {
  title = "Campaigns";
  /** @type {Feed<{ campaigns: Campaign[], readAt: number }>} */
  #feed;
  #polls = 0;
  #search = "";

  /** @param {AbortSignal} signal Aborts when the user leaves. */
  constructor(signal) {
    this.#feed = new Feed(signal);
    // A hidden tab is not redrawn, so it does not poll.
    const timer = setInterval(() => {
      this.#polls++;
      redraw();
    }, POLL_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  view() {
    const list = this.#feed.want([this.#polls], async () => ({
      campaigns: await listCampaigns(),
      readAt: Date.now(),
    }));
    const search = changing((text) => {
      this.#search = text.trim().toLowerCase();
    });
    return html`
      <div class="heading">
        <h1>Campaigns</h1>
        <input type="search" placeholder="Search by name" aria-label="Search by name"
          ?hidden=${!list?.campaigns.length} @input=${search}>
        <a class="button primary" href="#/new">New campaign</a>
      </div>
      ${trouble(this.#feed.error, list?.readAt)}${list && this.#list(list.campaigns)}`;
  }

  /** @param {Campaign[]} campaigns */
  #list(campaigns) {
    if (campaigns.length === 0) return welcome;
    const found = campaigns.filter((campaign) =>
      nameOf(campaign).toLowerCase().includes(this.#search),
    );
    if (found.length === 0) return placeholder("No campaign has that in its name.");
    return html`<ul class="campaigns">${repeat(found.reverse(), ({ id }) => id, row)}</ul>`;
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

/** @param {Campaign} campaign */
function row(campaign) {
  const { id, observation_count, open_suggestions, budget, created_at } = campaign;
  const used = budget == null ? "" : ` of ${budget}`;
  return html`
    <li>
      <div>
        <a href="#/campaigns/${id}">${nameOf(campaign)}</a>
        <p class="muted">${aimOf(campaign)}</p>
      </div>
      <div>
        <p>${observation_count}${used} measured${open_suggestions > 0 ? `, ${open_suggestions} open` : ""}</p>
        <p class="muted">since ${formatDay(created_at)}</p>
      </div>
      <div>${contained(() => outcome(campaign))}</div>
      <div class="badges">${verdict(campaign)}${advice(campaign)}</div>
    </li>`;
}

/** @param {Campaign} campaign */
function outcome(campaign) {
  if (campaign.kind === "level_set") return answer(campaign);
  const best = campaign.summary?.best_discrepancy;
  return best == null
    ? ""
    : html`<p>${formatNumber(best)}</p><p class="muted">best discrepancy</p>`;
}

/** @param {LevelSet} campaign */
function answer(campaign) {
  const { share, likely } = answerOf(campaign) ?? {};
  return share ? html`<p class="value">${share}</p><p class="muted">${likely}</p>` : "";
}

/** @param {Campaign} campaign */
function verdict(campaign) {
  const found = campaign.kind === "level_set" && verdictOf(campaign);
  return found ? badge(found.tone, found.text) : "";
}

/** @param {Campaign} campaign */
function advice({ fit_error, summary, observation_count }) {
  if (fit_error) return badge("warning", "Fit failed");
  if (stallOf(summary?.stop)) return badge("warning", STALLED);
  const words = stopWords(summary?.stop);
  if (summary && words) return badge(stopTone(summary), words.headline);
  return badge("plain", observation_count === 0 ? "Ready" : "Keep measuring");
}
