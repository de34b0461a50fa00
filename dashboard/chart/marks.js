/** @file Lines, bands, whiskers and symbols. Each is one path, however many points it has. */

/** @import { Frame } from "./frame.js" */

import { svg } from "../ui/screen.js";

/** @typedef {[x: number, y: number]} Pair */
/** @typedef {[x: number, low: number, high: number]} Span */
/** @typedef {"reading" | "fail" | "under" | "over" | "suspect" | "open" | "failed" | "dot" | "draw"} SymbolKind */

/** A symbol of more than this lightness, in CIELAB, has a dark outline in either theme. */
const PALE = 65;

/** @type {Record<SymbolKind, string>} Each outline starts from the symbol's centre. */
const OUTLINES = {
  reading: "m-3.8,0a3.8,3.8 0 1 0 7.6,0a3.8,3.8 0 1 0 -7.6,0",
  fail: "m-3.4,-3.4h6.8v6.8h-6.8z",
  under: "m0,5.4l4.8,-8.4h-9.6z",
  over: "m0,-5.4l4.8,8.4h-9.6z",
  dot: "m-2.8,0a2.8,2.8 0 1 0 5.6,0a2.8,2.8 0 1 0 -5.6,0",
  draw: "m-0.8,-0.8h1.6v1.6h-1.6z",
  suspect: "m0,-7.5l7,12h-14z",
  failed:
    "m-4.5,-6.5l4.5,4.5l4.5,-4.5l2,2l-4.5,4.5l4.5,4.5l-2,2l-4.5,-4.5l-4.5,4.5l-2,-2l4.5,-4.5l-4.5,-4.5z",
  open: "m0,-7l7,7l-7,7l-7,-7z",
};

/**
 * @param {Frame} frame
 * @param {Pair[]} pairs
 * @param {string} style A class.
 */
export function line({ x, y }, pairs, style = "line") {
  const path = d3.line()(pairs.map(([across, up]) => [x.place(across), y.place(up)]));
  return svg`<path class=${style} d=${path ?? ""} />`;
}

/**
 * @param {Frame} frame
 * @param {Span[]} spans
 * @param {string} style A class.
 */
export function band(frame, spans, style = "band") {
  /** @type {Pair[]} */
  const lower = spans.map(([at, low]) => [at, low]);
  /** @type {Pair[]} */
  const upper = spans.map(([at, , high]) => [at, high]);
  return line(frame, upper.concat(lower.reverse()), style);
}

/**
 * @param {Frame} frame
 * @param {Span[]} spans
 * @param {string} style A class.
 */
export function whiskers({ x, y }, spans, style = "whisker") {
  const strokes = spans.map(
    ([at, low, high]) => `M${x.place(at)},${y.place(low)}V${y.place(high)}`,
  );
  return svg`<path class=${style} d=${strokes.join("")} />`;
}

/**
 * @param {Frame} frame
 * @param {Pair[]} pairs
 * @param {SymbolKind} kind
 * @param {string} [colour] For a kind that has none of its own.
 */
export function symbols({ x, y }, pairs, kind, colour) {
  const outlines = pairs.map(
    ([across, up]) => `M${x.place(across)},${y.place(up)}${OUTLINES[kind]}`,
  );
  return symbolPath(kind, outlines.join(""), colour);
}

/**
 * One symbol, for a legend.
 * @param {SymbolKind} kind
 * @param {string} [colour]
 */
export function sampleSymbol(kind, colour) {
  return symbolPath(kind, `M9,9${OUTLINES[kind]}`, colour);
}

/**
 * @param {SymbolKind} kind
 * @param {string} outline
 * @param {string} [colour]
 */
function symbolPath(kind, outline, colour = "white") {
  const shade = d3.lab(colour).l > PALE ? "pale" : "";
  return svg`<path class="symbol ${kind} ${shade}" fill=${colour} d=${outline} />`;
}
