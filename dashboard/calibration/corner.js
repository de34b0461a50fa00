/** @file A corner plot: each parameter's histogram on the diagonal, and each pair's draws below. */

/** @import { Axis, Posterior } from "../api/types.js" */
/** @import { Frame } from "../chart/frame.js" */
/** @import { Span } from "../chart/marks.js" */
/** @import { Dimension } from "../chart/scale.js" */

import { bottomAxis, leftAxis } from "../chart/frame.js";
import { areaEntry, legend, symbolEntry } from "../chart/legend.js";
import { band, symbols } from "../chart/marks.js";
import { CHARACTER_WIDTH, extentOf, makeScale } from "../chart/scale.js";
import { axisTitle } from "../map/axis.js";
import { html, svg } from "../ui/screen.js";

const MARGIN = { left: 80, bottom: 46, right: 10 };
const GAP = 10;
/** A panel's side stays between these, and a plot that is then too wide scrolls. */
const SIDES = { least: 68, most: 210 };
const BINS = 30;
/** Dots in the whole plot. The draws are in random order, so the first few are a fair sample. */
const MOST_DOTS = 12_000;

/** @typedef {Dimension & { draws: number[], best: number[], centres: number[] }} Parameter */

/**
 * @param {number} width
 * @param {Posterior} posterior
 * @param {Axis[] | undefined} axes
 */
export function drawCorner(width, { draws, best, modes }, axes) {
  const regions = modes.length > 1 ? modes : [];
  /** @type {Parameter[]} */
  const parameters = Object.entries(draws).map(([name, column]) => {
    const isLog = axes?.find((axis) => axis.name === name)?.scale === "log";
    const extent = extentOf(column, { spare: 0.05, isLog });
    const inView = [Number(best?.point[name])].filter((at) => at >= extent[0] && at <= extent[1]);
    const centres = regions.map(({ mean }) => mean[name]);
    return { name: axisTitle(name, axes), isLog, extent, draws: column, best: inView, centres };
  });
  const count = parameters.length;
  const room = (width - MARGIN.left - MARGIN.right) / count - GAP;
  const side = Math.floor(Math.max(SIDES.least, Math.min(SIDES.most, room)));
  const size = count * (side + GAP);
  const dots = Math.ceil((2 * MOST_DOTS) / count ** 2);

  const panel = (/** @type {number} */ row, /** @type {number} */ column) => {
    const [across, up] = [parameters[column], parameters[row]];
    const plot = {
      left: MARGIN.left + column * (side + GAP),
      top: GAP + row * (side + GAP),
      width: side,
      height: side,
    };
    /** @type {Frame} */
    const frame = {
      x: withinPanel(makeScale(across, [plot.left, plot.left + side], 60), plot),
      y: makeScale(
        row === column ? { name: "", extent: [0, 1.08] } : up,
        [plot.top + side, plot.top],
        50,
      ),
      plot,
      width: MARGIN.left + size + MARGIN.right,
      height: size + MARGIN.bottom,
      isSlanted: false,
    };
    return svg`
      <rect class="grid" x=${plot.left} y=${plot.top} width=${side} height=${side} />
      ${row === column ? histogram(frame, across) : cloud(frame, across, up, dots)}
      ${row > column || count === 1 ? regionNumbers(frame, across, row === column ? undefined : up) : ""}
      ${row === count - 1 ? bottomAxis(frame) : ""}${column === 0 && row > 0 ? leftAxis(frame) : ""}`;
  };
  const panels = parameters.flatMap((_, row) =>
    d3.range(row + 1).map((column) => panel(row, column)),
  );
  const showsBest = parameters.filter(({ best }) => best.length > 0).length > 1;
  return html`
    <div class="scroller">
      <svg class="corner" width=${MARGIN.left + size + MARGIN.right} height=${size + MARGIN.bottom}
        role="img" aria-label="Corner plot of the posterior">${panels}</svg>
    </div>
    ${legend([areaEntry("bars", "posterior draws"), showsBest ? symbolEntry("reading", "best run") : ""])}`;
}

/**
 * Numbers each region as the table does, just above its centre.
 * @param {Frame} frame
 * @param {Parameter} across
 * @param {Parameter | undefined} up A histogram has none.
 */
function regionNumbers({ x, y, plot }, across, up) {
  return across.centres.map((centre, index) => {
    const height = Math.max(plot.top + 12, up ? y.place(up.centres[index]) - 6 : 0);
    return svg`<text class="region" x=${x.place(centre)} y=${height}>${index + 1}</text>`;
  });
}

/**
 * Drops the ticks whose labels would run into those of the next panel.
 * @param {Frame["x"]} scale
 * @param {Frame["plot"]} plot
 */
function withinPanel(scale, { left, width }) {
  const ticks = scale.ticks.filter(({ at, label }) => {
    const room = Math.min(at - left, left + width - at) + GAP / 2;
    return CHARACTER_WIDTH * label.length <= 2 * room;
  });
  return { ...scale, ticks };
}

/**
 * @param {Frame} frame
 * @param {Parameter} parameter
 */
function histogram(frame, { draws }) {
  const { x, plot } = frame;
  const binWidth = plot.width / BINS;
  const counts = d3.rollup(
    draws,
    ({ length }) => length,
    (draw) => Math.floor((x.place(draw) - plot.left) / binWidth),
  );
  const tallest = d3.max(counts.values()) ?? 1;
  /** @type {(bin: number) => Span[]} */
  const bar = (bin) =>
    [bin, bin + 1].map((edge) => [
      x.valueAt(plot.left + edge * binWidth),
      0,
      (counts.get(bin) ?? 0) / tallest,
    ]);
  return band(frame, d3.range(BINS).flatMap(bar), "bars");
}

/**
 * @param {Frame} frame
 * @param {Parameter} across
 * @param {Parameter} up
 * @param {number} dots
 */
function cloud(frame, across, up, dots) {
  /** @type {(first: number[], second: number[]) => [number, number][]} */
  const pairs = (first, second) =>
    first.slice(0, Math.min(dots, second.length)).map((at, index) => [at, second[index]]);
  return [
    symbols(frame, pairs(across.draws, up.draws), "draw"),
    symbols(frame, pairs(across.best, up.best), "reading"),
  ];
}
