/** @file A small map with no axes, to be seen beside others of the same domain. */

/** @import { Axis, Cells } from "../api/types.js" */
/** @import { Frame } from "../chart/frame.js" */
/** @import { Dimension } from "../chart/scale.js" */
/** @import { Layer } from "./layer.js" */
/** @import { Layout, Spread } from "./layout.js" */

import { extentOf, makeScale } from "../chart/scale.js";
import { html } from "../ui/screen.js";
import { trueAspect } from "./arrangement.js";
import { dimensionOf, layOut } from "./layout.js";
import { gridTiles, paint, spotsOn, spotTiles } from "./raster.js";
import { remembered } from "./remembered.js";
import { frontmost } from "./stacks.js";

/** @type {Axis} Gives a single axis a height. No real axis lacks a name. */
const STRIP = { name: "", values: [0] };
const STRIP_ASPECT = 3;
/** The radius of a scattered cell, as a share of the usual distance between cells. */
const SPOT_REACH = 0.6;
/** Its largest, as a share of the map's shorter side. */
const LARGEST_SPOT = 0.06;

/**
 * @typedef {object} Thumbnail
 * @property {Layout} layout
 * @property {Layer} layer
 * @property {(cell: number) => number} rank Of cells on one spot, the highest is shown.
 * @property {boolean} isWhole Whether the cells are known to be all of the domain's.
 */

const arrangementOf = remembered(arrange);

/**
 * @param {Cells["points"]} points
 * @param {Axis[]} axes The first two are drawn, and any others are looked along.
 * @param {Layout} [last] That of the map which this one replaces.
 */
export function layOutThumbnail(points, axes, last) {
  const strip = new Float64Array(points[axes[0].name].length);
  const cells = { points: { ...points, [STRIP.name]: strip } };
  return layOut(cells, [axes[0], axes[1] ?? STRIP], axes.length > 2, last);
}

/**
 * @param {number} size The side of the square that it fits in.
 * @param {Thumbnail} thumbnail
 * @param {string} description For those who cannot see it.
 */
export function drawThumbnail(size, { layout, layer, rank, isWhole }, description) {
  const { frame, tiles } = arrangementOf(layout, size, isWhole);
  const canvas = paint(frame, tiles, frontmost(layer, layout, rank));
  return html`<div class="thumbnail" role="img" aria-label=${description}>${canvas}</div>`;
}

/**
 * @param {Layout} layout
 * @param {number} size
 * @param {boolean} isWhole
 */
function arrange(layout, size, isWhole) {
  // Tiles fill the frame, which would pass a scan of one corner off as the whole sample.
  const grid = isWhole || layout.spreads.every(spansItsAxis) ? layout.grid : undefined;
  const [across, up] = layout.spreads.map((spread) =>
    grid ? dimensionOf(spread, true) : wholeAxis(spread),
  );
  const { axis } = layout.spreads[1];
  up.isReversed = Boolean(axis.letters);
  const aspect = axis === STRIP ? STRIP_ASPECT : (trueAspect(layout, across, up, true) ?? 1);
  const frame = bareFrame(across, up, size, aspect);
  const tiles = grid ? gridTiles(frame, layout.spreads, grid) : scatter(frame, layout.spreads);
  return { frame, tiles };
}

/**
 * The ends of an axis, or all its values.
 * @param {Spread} spread
 */
function boundsOf({ axis: { values, min, max }, toNumber }) {
  return (values ?? [min, max]).flatMap((bound) => (bound == null ? [] : toNumber(bound)));
}

/** @param {Spread} spread */
function spansItsAxis(spread) {
  const [low, high] = dimensionOf(spread, true).extent;
  return boundsOf(spread).every((bound) => bound >= low && bound <= high);
}

/**
 * All of an axis, with room for a spot at each end.
 * @param {Spread} spread
 * @returns {Dimension}
 */
function wholeAxis(spread) {
  const isLog = spread.axis.scale === "log";
  const reached = [...boundsOf(spread), ...spread.levels];
  return { name: "", isLog, extent: extentOf(reached, { spare: 1.2 * LARGEST_SPOT, isLog }) };
}

/**
 * The largest plot of a shape, in the middle of a square.
 * @param {Dimension} across
 * @param {Dimension} up
 * @param {number} size
 * @param {number} aspect
 * @returns {Frame}
 */
function bareFrame(across, up, size, aspect) {
  const [width, height] = [aspect, 1 / aspect].map((ratio) => Math.ceil(size * Math.min(ratio, 1)));
  const [left, top] = [width, height].map((length) => Math.floor((size - length) / 2));
  return {
    x: makeScale(across, [left, left + width], size),
    y: makeScale(up, [top + height, top], size),
    plot: { left, top, width, height },
    width: size,
    height: size,
    isSlanted: false,
  };
}

/**
 * @param {Frame} frame
 * @param {Spread[]} spreads
 */
function scatter(frame, [across, up]) {
  const spots = spotsOn(frame, [across, up]);
  const { width, height } = frame.plot;
  const places = Math.min(spots.x.length, across.levels.length * up.levels.length);
  const spacing = Math.sqrt((width * height) / places);
  const radius = Math.min(SPOT_REACH * spacing, LARGEST_SPOT * Math.min(width, height));
  return spotTiles(frame, spots, Math.max(radius, 1));
}
