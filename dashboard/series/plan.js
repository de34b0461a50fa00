/** @file The best fixed sites of a series, for an instrument that cannot ask. */

/** @import { SeriesApi } from "../api/series.js" */
/** @import { FixedPlan, Series } from "../api/types.js" */

import { savingAs } from "../files/save.js";
import { wrongClause } from "../level-set/answer.js";
import { Feed } from "../ui/feed.js";
import { field, formError, numberIn, submitting } from "../ui/form.js";
import { formatCount } from "../ui/format.js";
import { card, placeholder, trouble } from "../ui/parts.js";
import { html } from "../ui/screen.js";
import { seriesName } from "./words.js";

/** As in a wafer's usual recipe. */
const USUAL_COUNT = 13;

/** A plan for a count of sites. Once asked for, it follows the series, as its file does. */
export class PlanPanel {
  #api;
  /** @type {Feed<FixedPlan & { count: number }>} With the count that was asked for. */
  #plan;
  /** @type {number | undefined} */
  #count;

  /**
   * @param {SeriesApi} api
   * @param {AbortSignal} signal
   */
  constructor(api, signal) {
    this.#api = api;
    this.#plan = new Feed(signal);
  }

  /** @param {Series} series */
  view(series) {
    const choose = submitting((form) => {
      this.#count = numberIn(form, "count");
    });
    const content = html`
      <p class="muted">The best sites to measure on every sample, for an instrument that cannot ask.</p>
      <form @submit=${choose}>
        <div class="row at-foot">
          ${field("Number of sites", "count", { value: USUAL_COUNT })}<button>Make the plan</button>
        </div>
        ${formError}
      </form>
      ${this.#count === undefined ? "" : this.#result(series, this.#count)}`;
    return card("Fixed plan", content);
  }

  /**
   * @param {Series} series
   * @param {number} count
   */
  #result(series, count) {
    const load = async () => ({ ...(await this.#api.plan(count)), count });
    const plan = this.#plan.want([count, series.revision], load);
    if (this.#plan.currentError) return trouble(this.#plan.currentError);
    if (plan?.count !== count) return placeholder("Choosing the sites…");
    const sites = formatCount(plan.points.length, "site");
    const save = savingAs(`${seriesName(series)} plan of ${sites}.csv`, () =>
      this.#api.file(`plan.csv?count=${count}`),
    );
    return html`
      <p role="status">
        ${plan.points.length < count ? `There is room for only ${sites}.` : ""}
        ${plan.wrong_share == null ? "" : `${wrongClause(plan.wrong_share)} after measuring ${sites}.`}
      </p>
      <form @submit=${save}><button class="primary">Download the plan</button>${formError}</form>`;
  }
}
