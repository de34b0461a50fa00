/** @file Where cells fall on a page. It depends on no fit, so a new one does not work it out again. */

/** @import { Frame } from "../chart/frame.js" */
/** @import { Dimension } from "../chart/scale.js" */
/** @import { Spots } from "./cursor.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Divide } from "./surface.js" */

import { makeFrame } from "../chart/frame.js";
import { betweenTiles, throughTriangles, trianglesAmong, trianglesOn } from "./boundary.js";
import { borders, dimensionOf } from "./layout.js";
import { gridTiles, spotsOn, spotTiles } from "./raster.js";

const TALLEST = 520;
const USUAL_ASPECT = 1.4;
/** Axes with no units are taken to share one, and drawn to one scale, if their ranges are within this factor. */
const LIKE_RANGES = 2.5;
/** Axes that do share a unit are drawn to one scale, unless that leaves a thinner strip than this. */
const THINNEST = 8;
/** A grid with no more levels than this on an axis shows as blocks, and its boundary follows them. */
const COARSE_LEVELS = 8;
const MOST_SEAMS = 40;
/** As a share of the distance between wells. */
const WELL_RADIUS = 0.43;
/** The radius of a scattered cell, as a share of the height, with and without a boundary among them. */
const [LARGEST_PATCH, LARGEST_DOT] = [0.03, 0.015];

/**
 * @typedef {object} Tiling
 * @property {Int32Array} tiles The cell under each pixel.
 * @property {Int32Array} [painted] The same, where less of a tile is painted.
 * @property {string} [seams] A path between tiles.
 * @property {string} [wells] A path round them.
 * @property {(divide: Divide) => string} trace Gives the path of a boundary.
 */

/** @typedef {Tiling & { frame: Frame, dimensions: Dimension[], spots: Spots }} Arrangement */

/**
 * @param {Layout} layout Of two axes.
 * @param {number} width
 * @param {boolean} mayBeSpatial
 * @returns {Arrangement}
 */
export function arrange(layout, width, mayBeSpatial) {
  const { spreads, grid, isPlate } = layout;
  const [across, up] = spreads.map((spread) => dimensionOf(spread, Boolean(grid), isPlate));
  up.isReversed = Boolean(spreads[1].axis.letters);
  const frame = makeFrame(across, up, {
    width,
    height: TALLEST,
    aspect: trueAspect(layout, across, up, mayBeSpatial) ?? (width < TALLEST ? 0.9 : USUAL_ASPECT),
  });
  const spots = spotsOn(frame, spreads);
  const tiling = grid
    ? (isPlate ? asWells : asTiles)(frame, spots, spreads, grid)
    : asPatches(frame, spots, layout);
  return { ...tiling, frame, dimensions: [across, up], spots };
}

/**
 * Width over height, where the axes must be drawn to one scale. A wafer must come out round.
 * @param {Layout} layout
 * @param {Dimension} across
 * @param {Dimension} up
 * @param {boolean} mayBeSpatial
 */
export function trueAspect(layout, across, up, mayBeSpatial) {
  const isLinear = layout.spreads.every(
    ({ axis, isCategory }) => !isCategory && axis.scale !== "log",
  );
  const ratio = (across.extent[1] - across.extent[0]) / (up.extent[1] - up.extent[0]);
  if (layout.isPlate) return ratio;
  const [first, second] = layout.spreads.map(({ axis }) => axis.unit ?? undefined);
  const isToScale = mayBeSpatial && isLinear && first === second;
  const fits = Math.max(ratio, 1 / ratio) <= (first ? THINNEST : LIKE_RANGES);
  return isToScale && fits ? ratio : undefined;
}

/**
 * @param {Frame} frame
 * @param {Spots} spots
 * @param {Layout["spreads"]} spreads
 * @param {Int32Array} grid
 * @returns {Tiling}
 */
function asWells(frame, spots, spreads, grid) {
  const radius = (WELL_RADIUS * frame.plot.width) / spreads[0].levels.length;
  const arc = `a${radius},${radius} 0 1 0`;
  const wells = d3.cross(
    spreads[0].levels,
    spreads[1].levels,
    (across, up) =>
      `M${frame.x.place(across) - radius},${frame.y.place(up)}${arc} ${2 * radius},0${arc} ${-2 * radius},0`,
  );
  return {
    tiles: gridTiles(frame, spreads, grid),
    painted: spotTiles(frame, spots, radius),
    wells: wells.join(""),
    trace: (divide) => betweenTiles(divide, frame, spreads, grid),
  };
}

/** @type {typeof asWells} */
function asTiles(frame, spots, spreads, grid) {
  const isBlocky = spreads.some(
    ({ isCategory, levels }) => isCategory || levels.length <= COARSE_LEVELS,
  );
  const tiles = gridTiles(frame, spreads, grid);
  if (isBlocky) {
    const seams = seamsOf(frame, spreads);
    return { tiles, seams, trace: (divide) => betweenTiles(divide, frame, spreads, grid) };
  }
  const triangles = trianglesOn(grid, spreads[1].levels.length);
  return { tiles, trace: (divide) => throughTriangles(divide, spots, triangles) };
}

/**
 * @param {Frame} frame
 * @param {Spots} spots
 * @param {Layout} layout
 * @returns {Tiling}
 */
function asPatches(frame, spots, { spreads, isProjected }) {
  const spacing = Math.sqrt((frame.plot.width * frame.plot.height) / spots.x.length);
  const hasBoundary = !isProjected && !spreads.some(({ isCategory }) => isCategory);
  const radius = Math.max(
    1.5,
    Math.min(spacing, frame.plot.height * (hasBoundary ? LARGEST_PATCH : LARGEST_DOT)),
  );
  const triangles = hasBoundary ? trianglesAmong(spots) : new Uint32Array();
  return {
    tiles: spotTiles(frame, spots, radius),
    trace: (divide) => throughTriangles(divide, spots, triangles, 2.5 * spacing),
  };
}

/**
 * @param {Frame} frame
 * @param {Layout["spreads"]} spreads
 */
function seamsOf({ x, y, plot }, spreads) {
  const [across, up] = spreads.map((spread) =>
    spread.levels.length > MOST_SEAMS ? [] : borders(spread).slice(1, -1),
  );
  const upright = across.map((border) => `M${x.place(border)},${plot.top}v${plot.height}`);
  return [...upright, ...up.map((border) => `M${plot.left},${y.place(border)}h${plot.width}`)].join(
    "",
  );
}
