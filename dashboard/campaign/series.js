/** @file What a campaign's page says of the series that it is one of. */

/** @import { Campaign } from "../api/types.js" */

import { SeriesApi } from "../api/series.js";
import { seriesName } from "../series/words.js";
import { Feed } from "../ui/feed.js";
import { notice } from "../ui/parts.js";
import { html } from "../ui/screen.js";

/** The way back to a campaign's series, and what the campaign has from it. */
export class SeriesLink {
  /** @type {Feed<string>} */
  #name;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#name = new Feed(signal);
  }

  /** @param {Campaign} campaign */
  view({ series, priors }) {
    // The prior outlives its series, and goes with an export.
    const isTaught = priors.some(({ layout }) => layout === "series");
    if (!series && !isTaught) return "";
    const prior = isTaught ? "Its prior was learned from earlier samples." : "";
    return html`<p class="muted">${series && this.#link(series)} ${prior}</p>`;
  }

  /** @param {string} id */
  #link(id) {
    const name = this.#name.want([id], async () => seriesName(await new SeriesApi(id).read()));
    return html`A sample of <a href="#/series/${id}">${name ?? "a series"}</a>.`;
  }
}

/** @param {Campaign} campaign */
export function isUnusual(campaign) {
  return campaign.kind === "level_set" && campaign.summary?.unusual === true;
}

/** @param {Campaign} campaign */
export function unusualNotice(campaign) {
  if (!isUnusual(campaign)) return "";
  const detail =
    "It is unlike the earlier samples, so it is measured further, as if there were none.";
  return notice("warning", "Unusual sample", detail);
}
