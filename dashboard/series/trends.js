/** @file Charts of a series' samples, from the oldest to the newest. */

/** @import { Frame } from "../chart/frame.js" */
/** @import { Pair, Span, SymbolKind } from "../chart/marks.js" */
/** @import { Dimension } from "../chart/scale.js" */
/** @import { Numbered } from "./words.js" */

import { framed, gridLines, makeFrame, rule } from "../chart/frame.js";
import { legend, lineEntry, symbolEntry } from "../chart/legend.js";
import { symbols, whiskers } from "../chart/marks.js";
import { shareDimension } from "../chart/scale.js";
import { COLOURS } from "../map/layer.js";
import { html, svg } from "../ui/screen.js";

const HEIGHT = 170;
/** Past this ratio, full scans would flatten the campaigns' counts on a linear scale. */
const WIDEST_LINEAR = 20;
/** With fewer pixels a sample, the outlines of the symbols would cover their colours. */
const LEAST_ROOM = 4;

/** @type {Record<string, { symbol: SymbolKind, colour?: string }>} By meaning; later ones lie on top. */
const MARKS = {
  excluded: { symbol: "reading" },
  uploaded: { symbol: "reading", colour: COLOURS.grey },
  "measured here": { symbol: "reading", colour: COLOURS.blue },
  unusual: { symbol: "suspect" },
};

/**
 * @param {number} width
 * @param {Numbered[]} samples
 * @param {number | undefined} limit The requirement's.
 */
export function drawShares(width, samples, limit) {
  /** @type {Span[]} */
  const ranges = samples.flatMap(({ number, share_interval }) =>
    share_interval ? [[number, ...share_interval]] : [],
  );
  const heights = samples.flatMap(({ share, share_interval }) => [share, share_interval?.[1]]);
  const frame = frameFor(samples, shareDimension([...heights, limit]), width);
  const { marks, entries } = sampleMarks(frame, samples, ({ share }) => share);
  const picture = svg`
    ${gridLines(frame)}${whiskers(frame, ranges, "whisker thin")}
    ${limit === undefined ? "" : rule(frame, limit)}${marks}`;
  return html`
    ${framed(frame, "Share in the target, sample by sample", picture)}
    ${legend([
      entries,
      lineEntry("whisker thin", "likely range"),
      limit === undefined ? "" : lineEntry("rule", "requirement"),
    ])}`;
}

/**
 * @param {number} width
 * @param {Numbered[]} samples
 */
export function drawReadings(width, samples) {
  const [fewest = 1, most = 1] = d3.extent(samples, ({ readings }) => readings || undefined);
  const isLog = most > WIDEST_LINEAR * fewest;
  const extent = isLog ? /** @type {Pair} */ ([1, 1.5 * most]) : d3.nice(0, most, 4);
  const frame = frameFor(samples, { name: "", extent, isLog, isWhole: true }, width);
  const { marks, entries } = sampleMarks(frame, samples, ({ readings }) => readings || undefined);
  return html`
    ${framed(frame, "Readings used, sample by sample", svg`${gridLines(frame)}${marks}`)}
    ${legend(entries)}`;
}

/**
 * @param {Numbered[]} samples
 * @param {Dimension} up
 * @param {number} width
 */
function frameFor(samples, up, width) {
  return makeFrame({ name: "Sample no.", extent: [0.5, samples.length + 0.5], isWhole: true }, up, {
    width,
    height: HEIGHT,
  });
}

/**
 * A symbol for each sample that has a height, and the legend's entries for those that occur.
 * @param {Frame} frame
 * @param {Numbered[]} samples
 * @param {(sample: Numbered) => number | null | undefined} heightOf
 */
function sampleMarks(frame, samples, heightOf) {
  const groups = d3.group(samples, meaningOf);
  const kinds = Object.entries(MARKS).flatMap(([meaning, mark]) => {
    /** @type {Pair[]} */
    const pairs = (groups.get(meaning) ?? []).flatMap((sample) => {
      const height = heightOf(sample);
      return height == null ? [] : [[sample.number, height]];
    });
    return pairs.length > 0 ? { ...mark, meaning, pairs } : [];
  });
  const isCrowded = frame.plot.width < LEAST_ROOM * samples.length;
  return {
    marks: kinds.map(
      ({ pairs, symbol, colour }) =>
        svg`<g class=${isCrowded && colour ? "crowded" : ""}>${symbols(frame, pairs, symbol, colour)}</g>`,
    ),
    entries: kinds.map(({ symbol, meaning, colour }) => symbolEntry(symbol, meaning, colour)),
  };
}

/**
 * @param {Numbered} sample
 * @returns {string} A key of `MARKS`.
 */
function meaningOf({ excluded, unusual, campaign }) {
  if (excluded) return "excluded";
  if (unusual) return "unusual";
  return campaign ? "measured here" : "uploaded";
}
