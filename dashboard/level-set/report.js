/** @file What the page of a level set campaign shows of its fit. */

/** @import { LevelSet, Progress } from "../api/types.js" */
/** @import { Downloads } from "../campaign/downloads.js" */
/** @import { LiveCampaign } from "../campaign/live.js" */
/** @import { Report } from "../campaign/page.js" */
/** @import { Guide } from "../map/section.js" */
/** @import { MapPanel } from "../map/panel.js" */

import { chart } from "../chart/responsive.js";
import { freeAxes } from "../map/axis.js";
import { Feed } from "../ui/feed.js";
import { card, placeholder } from "../ui/parts.js";
import { html } from "../ui/screen.js";
import { levelSetAdvice } from "./advice.js";
import { answerCard, requirementOf } from "./answer.js";
import { levelSetFigures } from "./figures.js";
import { guideThrough } from "./guide.js";
import { drawProgress } from "./progress.js";
import { FIELDS, levelSetSurface } from "./surface.js";

/** The answer, map and progress of a level set campaign. */
export class LevelSetReport {
  #live;
  #map;
  #downloads;
  /** @type {Feed<Progress[]>} */
  #progress;
  /** @type {Feed<Guide>} */
  #guide;

  /**
   * @param {LiveCampaign} live
   * @param {MapPanel} map
   * @param {Downloads} downloads
   */
  constructor(live, map, downloads) {
    this.#live = live;
    this.#map = map;
    this.#downloads = downloads;
    this.#progress = new Feed(live.signal);
    this.#guide = new Feed(live.signal);
  }

  /**
   * @param {LevelSet} campaign
   * @returns {Report}
   */
  view(campaign) {
    const { api, fit } = this.#live;
    const { summary, threshold, side, beta, value_scale, priors, unit } = campaign;
    const fits = this.#progress.want([fit], () => api.progress());
    const hasCurve = fits?.some(({ observation_count }) => observation_count > 0);
    return {
      feeds: [this.#progress, this.#guide],
      top:
        summary &&
        html`
        <div class="halves">
          ${answerCard(campaign, summary)}
          ${levelSetAdvice(campaign, summary, this.#downloads.reportButton(campaign))}
        </div>`,
      main: this.#map.view("Map", campaign, {
        settings: [threshold, side, beta, value_scale, priors, unit],
        guide: this.#guideFor(campaign),
        load: async (query) =>
          levelSetSurface(campaign, await api.map([["fields", FIELDS], ...query])),
      }),
      side: card(
        "Progress",
        summary && fits && hasCurve
          ? [
              chart(drawProgress, fits, requirementOf(campaign)?.limit),
              levelSetFigures(campaign, summary),
            ]
          : placeholder("The curves start with the first reading."),
      ),
    };
  }

  /** @param {LevelSet} campaign */
  #guideFor(campaign) {
    const axes = freeAxes(campaign);
    if (axes.length <= 2) return undefined;
    const load = async () => guideThrough(axes, await this.#live.api.cells());
    const guide = this.#guide.want([axes, campaign.cell_count], load);
    return this.#guide.isCurrent ? guide : undefined;
  }
}
