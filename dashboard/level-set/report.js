/** @file What the page of a level set campaign shows of its fit. */

/** @import { LevelSet, Progress } from "../api/types.js" */
/** @import { Downloads } from "../campaign/downloads.js" */
/** @import { LiveCampaign } from "../campaign/live.js" */
/** @import { Report } from "../campaign/page.js" */
/** @import { Guide } from "../map/section.js" */
/** @import { MapPanel } from "../map/panel.js" */

import { outcomesOf } from "../campaign/outcomes.js";
import { chart } from "../chart/responsive.js";
import { freeAxes } from "../map/axis.js";
import { Feed } from "../ui/feed.js";
import { picker } from "../ui/form.js";
import { card, placeholder } from "../ui/parts.js";
import { html } from "../ui/screen.js";
import { levelSetAdvice } from "./advice.js";
import { answerCard, requirementOf } from "./answer.js";
import { CrossingsPanel } from "./crossings.js";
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
  #crossings;
  /** The name of the outcome to map by itself, or none for all together. */
  #outcome = "";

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
    this.#crossings = new CrossingsPanel(live);
  }

  /**
   * @param {LevelSet} campaign
   * @returns {Report}
   */
  view(campaign) {
    const { api, fit } = this.#live;
    const { summary, beta, priors } = campaign;
    const outcome = this.#outcome;
    const fits = this.#progress.want([fit], () => api.progress());
    const hasCurve = fits?.some(({ observation_count }) => observation_count > 0);
    return {
      feeds: [this.#progress, this.#guide, this.#crossings.feed],
      top:
        summary &&
        html`
        <div class="halves">
          ${answerCard(campaign, summary)}
          ${levelSetAdvice(campaign, summary, this.#downloads.reportButton(campaign))}
        </div>`,
      main: this.#map.view("Map", campaign, {
        settings: [outcomesOf(campaign), outcome, beta, priors],
        guide: this.#guideFor(campaign),
        tools: this.#outcomePicker(campaign),
        load: async (query) =>
          levelSetSurface(campaign, await api.map([["fields", FIELDS], ...query]), outcome),
      }),
      below: this.#crossings.view(campaign, this.#map.feed.value),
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
  #outcomePicker({ outcomes }) {
    if (!outcomes) return "";
    /** @type {[string, string][]} */
    const options = outcomes.map(({ name }) => [name, name]);
    const onChoose = (/** @type {string} */ name) => {
      this.#outcome = name;
    };
    const choice = picker("Outcome", [["", "all together"], ...options], {
      chosen: this.#outcome,
      onChoose,
    });
    return html`<div class="inline">${choice}</div>`;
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
