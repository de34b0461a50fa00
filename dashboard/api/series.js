/** @file The routes of series that the dashboard uses. */

/** @import { Campaign, FixedPlan, SampleReadings, Savings, Series } from "./types.js" */

import { json, MAY_FIT, postOnce, request, requestJson, requestList } from "./request.js";

/** @returns {Promise<Series[]>} Without their domains and samples. */
export function listSeries() {
  return requestList("series");
}

/** The routes of one series. */
export class SeriesApi {
  #path;

  /** @param {string} id */
  constructor(id) {
    this.#path = `series/${id}`;
  }

  /** @returns {Promise<Series>} With its samples as they were last reviewed. */
  read() {
    return requestJson(this.#path);
  }

  /** @returns {Promise<Campaign[]>} Those that have not yet joined the history. */
  campaignsUnderWay() {
    return requestList(`${this.#path}/campaigns`, { under_way: "true" });
  }

  /**
   * @param {string} sample
   * @returns {Promise<SampleReadings>}
   */
  readings(sample) {
    return requestJson(`${this.#path}/samples/${sample}`);
  }

  /**
   * @param {number} count
   * @returns {Promise<FixedPlan>}
   */
  plan(count) {
    return requestJson(`${this.#path}/plan?count=${count}`, MAY_FIT);
  }

  /** @returns {Promise<Savings>} A long replay is answered with a 503, and goes on. */
  savings() {
    return requestJson(`${this.#path}/savings`, MAY_FIT);
  }

  /** @param {string} route */
  file(route) {
    return request(`${this.#path}/${route}`, MAY_FIT, (answer) => answer.blob());
  }

  /**
   * @param {string | null} name
   * @returns {Promise<Campaign>}
   */
  startSample(name) {
    return postOnce(`${this.#path}/campaigns`, { ...json({ name }), ...MAY_FIT });
  }

  /**
   * @param {string} sample
   * @param {boolean} excluded
   */
  async setExcluded(sample, excluded) {
    await requestJson(`${this.#path}/samples/${sample}`, {
      ...json({ excluded }),
      method: "PATCH",
    });
  }
}
