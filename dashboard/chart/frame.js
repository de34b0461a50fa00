/** @file The rectangle that a chart's data fills, and the axes around it. */

/** @import { Dimension, Scale } from "./scale.js" */

import { html, svg } from "../ui/screen.js";
import { CHARACTER_WIDTH, makeScale, shorten } from "./scale.js";

const TOP = 10;
const RIGHT = 14;
const LINE_HEIGHT = 15;
const TICK_ROOM = 9;
const TITLE_ROOM = 22;

/**
 * @typedef {object} Frame
 * @property {Scale} x
 * @property {Scale} y
 * @property {{ left: number, top: number, width: number, height: number }} plot
 * @property {number} width
 * @property {number} height
 * @property {boolean} isSlanted Whether the labels along the bottom are too long to lie flat.
 */

/**
 * @param {Dimension} across
 * @param {Dimension} up
 * @param {{ width: number, height: number, aspect?: number }} room The width of the chart, and the
 *   height of its plot. With an `aspect`, the plot is the largest of that shape that fits.
 * @returns {Frame}
 */
export function makeFrame(across, up, { width, height, aspect }) {
  const upright = (/** @type {number} */ length) => makeScale(up, [TOP + length, TOP], 50);
  const margin = labelWidth(upright(height)) + TICK_ROOM + (up.name ? TITLE_ROOM : 4);
  const widest = Math.max(width - margin - RIGHT, 40);
  const plotWidth = Math.floor(aspect ? Math.min(widest, height * aspect) : widest);
  const plotHeight = Math.floor(aspect ? plotWidth / aspect : height);
  const left = Math.round(margin + (widest - plotWidth) / 2);
  const x = makeScale(across, [left, left + plotWidth], 75);
  const isSlanted =
    Boolean(across.stops) &&
    labelWidth(x) > Math.max(2 * CHARACTER_WIDTH, plotWidth / x.ticks.length - 6);
  const bottom = (isSlanted ? 0.72 * labelWidth(x) + 6 : LINE_HEIGHT) + TICK_ROOM + TITLE_ROOM;
  const plot = { left, top: TOP, width: plotWidth, height: plotHeight };
  return {
    x,
    y: upright(plotHeight),
    plot,
    width,
    height: Math.ceil(TOP + plotHeight + bottom),
    isSlanted,
  };
}

/**
 * @param {Frame} frame
 * @param {number} left
 * @param {number} top
 */
export function isInPlot({ plot }, left, top) {
  const [across, down] = [left - plot.left, top - plot.top];
  return across >= 0 && across <= plot.width && down >= 0 && down <= plot.height;
}

/**
 * A picture of `marks` with axes.
 * @param {Frame} frame
 * @param {string} description For those who cannot see it.
 * @param {unknown} marks
 */
export function framed(frame, description, marks) {
  return html`
    <svg width=${frame.width} height=${frame.height} role="img" aria-label=${description}>
      ${bottomAxis(frame)}${leftAxis(frame)}${marks}
    </svg>`;
}

/**
 * Faint lines across the plot, one for each tick on the left.
 * @param {Frame} frame
 */
export function gridLines({ y, plot }) {
  const lines = y.ticks.map(({ at }) => `M${plot.left},${Math.round(at) + 0.5}h${plot.width}`);
  return svg`<path class="grid" d=${lines.join("")} />`;
}

/**
 * A dashed line across the plot.
 * @param {Frame} frame
 * @param {number} value
 */
export function rule({ y, plot }, value) {
  return svg`<path class="rule" d="M${plot.left},${y.place(value)}h${plot.width}" />`;
}

/** @param {Frame} frame */
export function bottomAxis({ x, plot, height, isSlanted }) {
  const base = plot.top + plot.height;
  const ticks = thin(x.ticks, isSlanted ? LINE_HEIGHT : labelWidth(x) + 6).map(
    ({ at, label }) => svg`
      <g transform="translate(${at},${base})">
        <path class="axis" d="M0,0v4" />
        ${
          isSlanted
            ? svg`<text transform="translate(3,13) rotate(-45)" text-anchor="end">${label}</text>`
            : svg`<text y="18" text-anchor="middle">${label}</text>`
        }
      </g>`,
  );
  return svg`
    <path class="axis" d="M${plot.left},${base + 0.5}h${plot.width}" />${ticks}
    <text class="title" x=${plot.left + plot.width / 2} y=${height - 5}>${fitted(x.name, plot.width)}</text>`;
}

/** @param {Frame} frame */
export function leftAxis({ y, plot }) {
  const ticks = thin(y.ticks, LINE_HEIGHT).map(
    ({ at, label }) => svg`
      <g transform="translate(${plot.left},${at})">
        <path class="axis" d="M0,0h-4" /><text x="-7" y="4" text-anchor="end">${label}</text>
      </g>`,
  );
  const [left, middle] = [plot.left - labelWidth(y) - TICK_ROOM - 9, plot.top + plot.height / 2];
  return svg`${ticks}
    <text class="title" transform="translate(${left},${middle}) rotate(-90)">${fitted(y.name, plot.height)}</text>`;
}

/**
 * Every so many ticks, so that their labels stay apart.
 * @param {Scale["ticks"]} ticks
 * @param {number} gap
 */
function thin(ticks, gap) {
  let last = Number.POSITIVE_INFINITY;
  return ticks.filter(({ at }) => {
    const isClear = Math.abs(at - last) >= gap;
    if (isClear) last = at;
    return isClear;
  });
}

/** @param {Scale} scale */
function labelWidth({ ticks }) {
  return CHARACTER_WIDTH * (d3.max(ticks, ({ label }) => label.length) ?? 0);
}

/**
 * @param {string} title
 * @param {number} length
 */
function fitted(title, length) {
  return shorten(title, Math.max(8, Math.floor(length / CHARACTER_WIDTH)));
}
