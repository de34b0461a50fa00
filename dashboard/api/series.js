/** @file The routes of series that the dashboard uses. */

/** @import { Campaign, FixedPlan, SampleReadings, Savings, Series } from "./types.js" */

import { json, MAY_FIT, postOnce, request, requestJson, requestList, upload } from "./request.js";
import { StoredApi } from "./stored.js";

/** @returns {Promise<Series[]>} Without their domains and samples. */
export function listSeries() {
  return requestList("series");
}

/** The routes of one series. */
export class SeriesApi extends StoredApi {
  /** @type {{ tag: string | null, series: Series } | undefined} */
  #held;

  /** @param {string} id */
  constructor(id) {
    super(`series/${id}`);
  }

  /**
   * While its tag holds, the browser fetches no body and this gives the very same object.
   * @returns {Promise<Series>} With its samples as they were last reviewed.
   */
  read() {
    return request(this.path, {}, async (answer) => {
      const [tag, text] = [answer.headers.get("ETag"), await answer.text()];
      if (!tag || tag !== this.#held?.tag) this.#held = { tag, series: JSON.parse(text) };
      return this.#held.series;
    });
  }

  /** @returns {Promise<Campaign[]>} Those that have not yet joined the history. */
  campaignsUnderWay() {
    return requestList(`${this.path}/campaigns`, { under_way: "true" });
  }

  /**
   * @param {string} sample
   * @returns {Promise<SampleReadings>}
   */
  readings(sample) {
    return requestJson(`${this.path}/samples/${sample}`);
  }

  /**
   * @param {number} count
   * @returns {Promise<FixedPlan>}
   */
  plan(count) {
    return requestJson(`${this.path}/plan?count=${count}`, MAY_FIT);
  }

  /** @returns {Promise<Savings>} A long replay is answered with a 503, and goes on. */
  savings() {
    return requestJson(`${this.path}/savings`, MAY_FIT);
  }

  /**
   * @param {FormData} form Files of samples, and their options.
   * @returns {Promise<{ samples: string[] }>}
   */
  addSamples(form) {
    return postOnce(`${this.path}/samples`, upload(form));
  }

  /**
   * @param {string | null} name
   * @returns {Promise<Campaign>}
   */
  startSample(name) {
    return postOnce(`${this.path}/campaigns`, { ...json({ name }), ...MAY_FIT });
  }

  /**
   * @param {string} sample
   * @param {boolean} excluded
   */
  async setExcluded(sample, excluded) {
    await requestJson(`${this.path}/samples/${sample}`, {
      ...json({ excluded }),
      method: "PATCH",
    });
  }

  /** @param {string} sample */
  deleteSample(sample) {
    return this.delete(`samples/${sample}`);
  }
}
