/** @file Says what a chart's marks mean. */

/** @import { SymbolKind } from "./marks.js" */

import { html, svg } from "../ui/screen.js";
import { sampleSymbol } from "./marks.js";

/** @param {unknown[]} entries */
export function legend(entries) {
  return html`<ul class="legend">${entries}</ul>`;
}

/**
 * @param {unknown} sample Drawn in a square of 18.
 * @param {string} meaning
 */
export function entry(sample, meaning) {
  return html`<li><svg width="18" height="18" aria-hidden="true">${sample}</svg>${meaning}</li>`;
}

/**
 * @param {SymbolKind} kind
 * @param {string} meaning
 * @param {string} [colour]
 */
export function symbolEntry(kind, meaning, colour) {
  return entry(sampleSymbol(kind, colour), meaning);
}

/**
 * @param {string} style A class.
 * @param {string} meaning
 */
export function lineEntry(style, meaning) {
  return entry(svg`<path class=${style} d="M0,9h18" />`, meaning);
}

/**
 * @param {string} style A class.
 * @param {string} meaning
 */
export function areaEntry(style, meaning) {
  return entry(svg`<rect class=${style} y="3" width="18" height="12" />`, meaning);
}
