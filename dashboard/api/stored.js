/** @file The routes that a campaign and a series have in common. */

import { json, MAY_FIT, postOnce, request, requestJson, upload } from "./request.js";

/** @typedef {"campaigns" | "series"} Collection */

/**
 * @param {Collection} collection
 * @param {FormData | File} source A form with settings and files, or an export.
 * @returns {Promise<string>} The path of what was made.
 */
export async function create(collection, source) {
  const route = source instanceof File ? `${collection}/import` : collection;
  /** @type {{ id: string }} */
  const { id } = await postOnce(route, upload(source));
  return `${collection}/${id}`;
}

/** A campaign or a series on the server. */
export class StoredApi {
  /** @param {string} path Under `/v1`, and also its page's address after `#/`. */
  constructor(path) {
    this.path = path;
  }

  /** @param {string} route */
  file(route) {
    return request(`${this.path}/${route}`, MAY_FIT, (answer) => answer.blob());
  }

  /** @param {object} changes Only the settings that are to change. */
  async change(changes) {
    await requestJson(this.path, { ...json(changes), ...MAY_FIT, method: "PATCH" });
  }

  /**
   * What is already gone counts as deleted, as it must when the first answer was lost.
   * @param {string} [route] Of a part, or else the whole is deleted.
   */
  async delete(route) {
    const path = route ? `${this.path}/${route}` : this.path;
    await request(path, { method: "DELETE" }, (answer) => answer.text()).catch((error) => {
      if (error.status !== 404) throw error;
    });
  }
}
