/** @file What the page of a level set campaign shows of its fit. */

/** @import { LevelSet, Progress } from "../api/types.js" */
/** @import { LiveCampaign } from "../campaign/live.js" */
/** @import { Report } from "../campaign/page.js" */
/** @import { Guide } from "../map/section.js" */
/** @import { MapPanel } from "../map/panel.js" */

import { chart } from "../chart/responsive.js";
import { freeAxes } from "../map/axis.js";
import { Feed } from "../ui/feed.js";
import { card, placeholder } from "../ui/parts.js";
import { guideThrough } from "./guide.js";
import { drawProgress } from "./progress.js";
import { levelSetAdvice, levelSetFigures } from "./summary.js";
import { FIELDS, levelSetSurface } from "./surface.js";

/** The figures, map and progress of a level set campaign. */
export class LevelSetReport {
  #live;
  #map;
  /** @type {Feed<Progress[]>} */
  #progress;
  /** @type {Feed<Guide>} */
  #guide;

  /**
   * @param {LiveCampaign} live
   * @param {MapPanel} map
   */
  constructor(live, map) {
    this.#live = live;
    this.#map = map;
    this.#progress = new Feed(live.signal);
    this.#guide = new Feed(live.signal);
  }

  /**
   * @param {LevelSet} campaign
   * @returns {Report}
   */
  view(campaign) {
    const { api, fit } = this.#live;
    const { summary, threshold, side, beta, value_scale, priors, target_f1 } = campaign;
    const fits = this.#progress.want([fit], () => api.progress());
    const hasCurve = fits?.some(({ observation_count }) => observation_count > 0);
    return {
      feeds: [this.#progress, this.#guide],
      top: summary && [levelSetFigures(campaign, summary), levelSetAdvice(campaign, summary)],
      main: this.#map.view("Map", campaign, {
        settings: [threshold, side, beta, value_scale, priors],
        guide: this.#guideFor(campaign),
        load: async (query) =>
          levelSetSurface(campaign, await api.map([["fields", FIELDS], ...query])),
      }),
      side: card(
        "Progress",
        fits && hasCurve
          ? chart(drawProgress, fits, target_f1 ?? null)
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
