/** @file Saves a file from the server. A link could not carry the token, so it is fetched first. */

import { submitting } from "../ui/form.js";

/** How long the browser is given to start saving a file. */
const SAVING_MS = 60_000;

/**
 * A listener for the `submit` of a download's form.
 * @param {string} name The file's.
 * @param {() => Promise<Blob>} get
 */
export function savingAs(name, get) {
  return submitting(async (form) => {
    saveAs(name, await get());
    /** @type {HTMLElement | null} */ (form.closest("[popover]"))?.togglePopover(false);
  });
}

/**
 * @param {string} name
 * @param {Blob} content
 */
export function saveAs(name, content) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}
