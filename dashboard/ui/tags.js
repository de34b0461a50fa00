/** @file Shows the tags of a campaign or a series. */

import { html } from "./screen.js";

/** @typedef {{ tags?: string[] | null }} Tagged */

/** @param {Tagged} tagged */
export function tagList(tagged) {
  return listOf(tagged, (tag) => tag);
}

/**
 * Each leads to all that has it.
 * @param {Tagged} tagged
 */
export function tagLinks(tagged) {
  return listOf(tagged, (tag) => html`<a href="#/?${new URLSearchParams({ tag })}">${tag}</a>`);
}

/**
 * @param {Tagged} tagged
 * @param {(tag: string) => unknown} show
 */
function listOf({ tags }, show) {
  if (!tags?.length) return "";
  return html`<p class="tags">${tags.map((tag) => html`<span class="tag">${show(tag)}</span> `)}</p>`;
}
