/** @file One campaign: what all kinds share, around the report of its own kind. */

/** @import { Campaign } from "../api/types.js" */
/** @import { Feed } from "../ui/feed.js" */

import { isPassing } from "../api/request.js";
import { isSignedOut } from "../api/token.js";
import { CalibrationReport } from "../calibration/report.js";
import { LevelSetReport } from "../level-set/report.js";
import { MapPanel } from "../map/panel.js";
import { sentence } from "../ui/format.js";
import { badge, contained, notice, placeholder, trouble, undrawn } from "../ui/parts.js";
import { html } from "../ui/screen.js";
import { tagLinks } from "../ui/tags.js";
import { Downloads } from "./downloads.js";
import { LiveCampaign } from "./live.js";
import { MeasurePanel } from "./measure.js";
import { ObservationTable } from "./observations.js";
import { SeriesLink, unusualNotice } from "./series.js";
import { aimOf, nameOf } from "./words.js";

/**
 * What a kind of campaign shows, by its place on the page, and where it has that from.
 * @typedef {{ top?: unknown, main: unknown, side?: unknown, below?: unknown, feeds: Feed<unknown>[] }} Report
 */

/** The page of a campaign. */
export class CampaignPage {
  #live;
  #map;
  #downloads;
  #measure;
  #observations;
  #levelSet;
  #calibration;
  #series;

  /**
   * @param {string} id
   * @param {AbortSignal} signal Aborts when the user leaves.
   */
  constructor(id, signal) {
    this.#live = new LiveCampaign(id, signal);
    this.#map = new MapPanel(this.#live);
    this.#downloads = new Downloads(this.#live.api, this.#map);
    this.#measure = new MeasurePanel(this.#live);
    this.#observations = new ObservationTable(this.#live);
    this.#levelSet = new LevelSetReport(this.#live, this.#map, this.#downloads);
    this.#calibration = new CalibrationReport(this.#live, this.#map);
    this.#series = new SeriesLink(signal);
  }

  get title() {
    return this.#live.campaign ? nameOf(this.#live.campaign) : "Campaign";
  }

  get hasUnsaved() {
    return this.#measure.hasUnsaved;
  }

  view() {
    const { campaign, error, lostAt } = this.#live;
    const report = campaign && this.#report(campaign);
    const feeds = [...this.#live.feeds, ...(report?.feeds ?? [])];
    const problem = trouble(error ?? feeds.find((feed) => feed.error)?.error, lostAt);
    if (!campaign || !report) return problem || placeholder("Loading…");
    return html`
      <div class="heading">
        <div>
          <h1>${nameOf(campaign)}</h1><p class="muted">${aimOf(campaign)}</p>${this.#series.view(campaign)}
          ${tagLinks(campaign)}
        </div>
        <span role="status" aria-label="Connection">${this.#freshness(campaign, [...feeds, this.#map.feed])}</span>
        ${this.#downloads.menu(campaign)}
        <a class="button" href="#/${this.#live.api.path}/settings">Settings</a>
      </div>
      ${problem}${fitFailure(campaign)}${unusualNotice(campaign)}${report.top}
      <div class="columns">
        <div class="stack">${report.main}</div>
        <div class="stack">${this.#measure.view(campaign)}${report.side}</div>
      </div>
      ${report.below}${contained(() => this.#observations.view(campaign)) ?? undrawn}`;
  }

  /**
   * @param {Campaign} campaign
   * @returns {Report}
   */
  #report(campaign) {
    const draw = () =>
      campaign.kind === "calibration"
        ? this.#calibration.view(campaign)
        : this.#levelSet.view(campaign);
    return contained(draw) ?? { main: undrawn, feeds: [] };
  }

  /**
   * @param {Campaign} campaign
   * @param {Feed<unknown>[]} feeds All that the page shows.
   */
  #freshness({ fit_error, fitted_revision, revision }, feeds) {
    const { error, isConnected } = this.#live;
    if (isSignedOut()) return badge("warning", "Signed out");
    if (isPassing(error)) return badge("warning", "Offline");
    if (error || fit_error || feeds.some((feed) => feed.error)) return badge("warning", "Stale");
    const isCurrent =
      isConnected && fitted_revision >= revision && feeds.every((feed) => feed.isCurrent);
    return isCurrent ? badge("good", "Live") : badge("plain", "Updating…");
  }
}

/** @param {Campaign} campaign */
function fitFailure({ fit_error }) {
  if (!fit_error) return "";
  const detail = `${sentence(fit_error)} Every reading is stored, but the newest are not on the map.`;
  return notice("warning", "The last fit failed", detail);
}
