/** @file The last step of every form that makes something. */

/** @import { Collection } from "../api/stored.js" */

import { isPassing } from "../api/request.js";
import { create } from "../api/stored.js";
import { sentence } from "../ui/format.js";

/**
 * Makes a campaign or a series, and opens its page unless the user has left.
 * @param {Collection} collection
 * @param {object} spec
 * @param {AbortSignal} signal
 * @param {FormData} form Any files.
 */
export async function createAndOpen(collection, spec, signal, form = new FormData()) {
  form.set("spec", JSON.stringify(spec));
  const path = await create(collection, form).catch((error) => {
    if (!isPassing(error)) throw error;
    throw new Error(`${sentence(error.message)} Trying again makes no second one.`);
  });
  if (!signal.aborted) location.hash = `#/${path}`;
}
