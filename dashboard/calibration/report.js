/** @file What the page of a calibration shows of its fit. */

/** @import { Calibration, Posterior } from "../api/types.js" */
/** @import { LiveCampaign } from "../campaign/live.js" */
/** @import { Report } from "../campaign/page.js" */
/** @import { MapPanel } from "../map/panel.js" */

import { chart } from "../chart/responsive.js";
import { Feed } from "../ui/feed.js";
import { changing, picker } from "../ui/form.js";
import { card, placeholder } from "../ui/parts.js";
import { html } from "../ui/screen.js";
import { drawCorner } from "./corner.js";
import { parameterTable } from "./parameters.js";
import { drawPrediction } from "./predictions.js";
import { drawDiscrepancies } from "./progress.js";
import { guideThrough, ruledOutSurface } from "./ruled-out.js";
import { calibrationAdvice, calibrationFigures, calibrationFlags, flagsAlone } from "./summary.js";

/** The posterior, predictions and ruled-out map of a calibration. */
export class CalibrationReport {
  #live;
  #map;
  /** @type {Feed<Posterior>} */
  #joint;
  /** @type {Feed<Posterior>} */
  #alone;
  /** The one experiment to condition on, or empty for all. */
  #experiment = "";
  #showsWhole = false;

  /**
   * @param {LiveCampaign} live
   * @param {MapPanel} map
   */
  constructor(live, map) {
    this.#live = live;
    this.#map = map;
    this.#joint = new Feed(live.signal);
    this.#alone = new Feed(live.signal);
  }

  /**
   * @param {Calibration} campaign
   * @returns {Report}
   */
  view(campaign) {
    const { api, fit, observations } = this.#live;
    const { summary, observation_count } = campaign;
    const experiment = this.#experiment;
    const joint = this.#joint.want([fit], () => api.posterior());
    const chosen = experiment ? this.#alone : this.#joint;
    if (experiment) this.#alone.want([fit], () => api.posterior(experiment));
    return {
      feeds: [this.#joint, chosen],
      top: summary && [
        calibrationFigures(campaign, summary, joint),
        calibrationAdvice(summary),
        calibrationFlags(summary, joint),
      ],
      main: this.#posterior(campaign, chosen),
      below: html`<div class="halves">${predictions(chosen.value)}${this.#ruledOut(campaign, joint)}</div>`,
      side: card(
        "Progress",
        observation_count > 0
          ? chart(drawDiscrepancies, observations)
          : placeholder("The curve starts with the first run."),
      ),
    };
  }

  /**
   * @param {Calibration} campaign
   * @param {Feed<Posterior>} feed
   */
  #posterior({ experiments, domain }, { value, error, isCurrent }) {
    /** @type {[string, string][]} */
    const alone = experiments
      .filter(({ observed }) => observed?.some((value) => value !== null))
      .map(({ name }) => [name, `${name} alone`]);
    const onChoose = (/** @type {string} */ name) => {
      this.#experiment = name;
      // What is known of one experiment must not stand under the name of another.
      this.#alone = new Feed(this.#live.signal);
    };
    const choice = picker("Given", [["", "all experiments"], ...alone], {
      chosen: this.#experiment,
      onChoose,
    });
    const content = value
      ? html`${this.#experiment ? flagsAlone(value) : ""}${chart(drawCorner, value, domain?.axes)}${parameterTable(value, domain?.axes)}`
      : placeholder(error ? "The posterior could not be read." : "Sampling the posterior…");
    return card(
      "Parameters",
      html`<div class="stack ${isCurrent && !error ? "" : "behind"}">${content}</div>`,
      alone.length > 1 ? choice : "",
    );
  }

  /**
   * @param {Calibration} campaign
   * @param {Posterior | undefined} posterior
   */
  #ruledOut(campaign, posterior) {
    const toggle = changing((_, { checked }) => {
      this.#showsWhole = checked;
    });
    return this.#map.view("What is ruled out", campaign, {
      settings: [],
      view: [["whole", String(this.#showsWhole)]],
      guide: posterior && guideThrough(posterior),
      projects: true,
      tools: html`<label class="choice"><input type="checkbox" @change=${toggle}>Show the whole domain</label>`,
      load: async (query) =>
        ruledOutSurface(await this.#live.api.map([["fields", "points,mean,class"], ...query])),
    });
  }
}

/** @param {Posterior | undefined} posterior */
function predictions(posterior) {
  const charts = Object.entries(posterior?.predictions ?? {}).map(([name, prediction], _, all) =>
    chart(drawPrediction, name, prediction, all.length),
  );
  return charts.length > 0 ? card("Predictions", charts) : "";
}
