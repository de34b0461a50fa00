/** @file The routes that the dashboard uses. Reads take the last fit rather than wait for the next. */

/** @import { Asked, Boundary, Campaign, Cells, Inspection, Observation, Posterior, Progress, TellEntry, Suggestion, Told } from "./types.js" */

import { readColumns } from "./columns.js";
import { json, MAY_FIT, postOnce, request, requestJson, requestList, upload } from "./request.js";
import { StoredApi } from "./stored.js";

/** @returns {Promise<Campaign[]>} */
export function listCampaigns() {
  return requestList("campaigns");
}

/**
 * @param {FormData} form A file and its options.
 * @returns {Promise<Inspection>}
 */
export function inspectTable(form) {
  return requestJson("tables/inspect", upload(form));
}

/** The routes of one campaign. */
export class CampaignApi extends StoredApi {
  /** @param {string} id */
  constructor(id) {
    super(`campaigns/${id}`);
  }

  /** @returns {Promise<Campaign>} */
  read() {
    return requestJson(this.path);
  }

  /** @returns {Promise<Progress[]>} */
  progress() {
    return requestList(`${this.path}/progress`);
  }

  /**
   * @param {Suggestion["state"]} state
   * @returns {Promise<Suggestion[]>}
   */
  suggestions(state) {
    return requestList(`${this.path}/suggestions`, { state });
  }

  /** @returns {Promise<Observation[]>} Retracted ones too. */
  observations() {
    return requestList(`${this.path}/observations`, { all: "true", stale: "ok" }, MAY_FIT);
  }

  /** @returns {Promise<Cells>} Those of the present domain, so this waits for its fit. */
  cells() {
    return request(`${this.path}/map?fields=points`, MAY_FIT, readColumns);
  }

  /**
   * @template {Cells} Columns
   * @param {string[][]} query
   * @returns {Promise<Columns>}
   */
  map(query) {
    const options = new URLSearchParams([...query, ["stale", "ok"]]);
    return request(`${this.path}/map?${options}`, MAY_FIT, readColumns);
  }

  /**
   * @param {string[][]} query
   * @returns {Promise<Boundary>}
   */
  boundary(query) {
    const options = new URLSearchParams([...query, ["stale", "ok"]]);
    return requestJson(`${this.path}/boundary?${options}`, MAY_FIT);
  }

  /**
   * @param {string} [experiment] The only one to condition on.
   * @returns {Promise<Posterior>}
   */
  posterior(experiment) {
    const query = new URLSearchParams({ stale: "ok", ...(experiment && { experiment }) });
    return requestJson(`${this.path}/posterior?${query}`, MAY_FIT);
  }

  /** @param {FormData | { campaign: string, name?: string, outcome?: string }} source */
  async addPrior(source) {
    const sending = source instanceof FormData ? upload(source) : { ...json(source), ...MAY_FIT };
    await postOnce(`${this.path}/priors`, sending);
  }

  /**
   * @param {number} count
   * @param {string} client
   * @returns {Promise<Asked>}
   */
  ask(count, client) {
    return postOnce(`${this.path}/ask`, { ...json({ count, client, resume: false }), ...MAY_FIT });
  }

  /**
   * Asks for points as a work list, whose suggestions do not expire.
   * @param {number} count
   * @param {string} client
   */
  askForList(count, client) {
    const sending = { ...json({ count, client, resume: false, format: "csv" }), ...MAY_FIT };
    return postOnce(`${this.path}/ask`, sending, (answer) => answer.blob());
  }

  /** @param {TellEntry} entry */
  async tell(entry) {
    await postOnce(`${this.path}/tell`, json(entry));
  }

  /**
   * @param {FormData} form A file and its options.
   * @returns {Promise<Told>}
   */
  tellFile(form) {
    return postOnce(`${this.path}/tell`, upload(form));
  }

  /**
   * @param {string} observation
   * @param {TellEntry} correction
   */
  async correct(observation, correction) {
    await requestJson(`${this.path}/observations/${observation}`, {
      ...json(correction),
      method: "PATCH",
    });
  }

  /** @param {string} observation */
  retract(observation) {
    return this.delete(`observations/${observation}`);
  }
}
