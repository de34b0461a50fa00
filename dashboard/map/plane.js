/** @file Draws a surface over two axes. */

/** @import { Observation, Suggestion } from "../api/types.js" */
/** @import { Frame } from "../chart/frame.js" */
/** @import { Pair } from "../chart/marks.js" */
/** @import { Dimension } from "../chart/scale.js" */
/** @import { Spots, Targets } from "./cursor.js" */
/** @import { Scene } from "./surface.js" */

import { framed, isInPlot, makeFrame } from "../chart/frame.js";
import { legend, lineEntry } from "../chart/legend.js";
import { symbols } from "../chart/marks.js";
import { html, svg } from "../ui/screen.js";
import { amongSpots, betweenTiles, throughGrid } from "./boundary.js";
import { cursor } from "./cursor.js";
import { gapOnPlane } from "./gap.js";
import { borders, dimensionOf } from "./layout.js";
import { gridTiles, paint, spotTiles, tileAt } from "./raster.js";
import { describeCell, readingMarks, siteEntries, sitesOn } from "./sites.js";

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
 * @param {number} width
 * @param {Scene} scene
 * @param {string} layerName
 * @param {[Observation[], Suggestion[], Suggestion[]]} all Readings, open suggestions and failures.
 */
export function drawPlane(width, scene, layerName, ...all) {
  const { surface, layout } = scene;
  const [across, up] = layout.spreads.map((spread) =>
    dimensionOf(spread, Boolean(layout.grid), layout.isPlate),
  );
  up.isReversed = Boolean(layout.spreads[1].axis.letters);
  const frame = makeFrame(across, up, {
    width,
    height: TALLEST,
    aspect:
      trueAspect(layout, across, up, surface.mayBeSpatial) ??
      (width < TALLEST ? 0.9 : USUAL_ASPECT),
  });
  const spots = {
    x: layout.spreads[0].values.map((value) => frame.x.place(value)),
    y: layout.spreads[1].values.map((value) => frame.y.place(value)),
  };
  const { tiles, painted = tiles, wells, seams, boundary } = arrange(scene, frame, spots);
  const layer = surface.layers[layerName]();
  const sites = sitesOn(scene, all, [across.extent, up.extent]);
  const { readings, open, failed } = sites;
  const locate = (/** @type {{ at: number[] }} */ { at }) => /** @type {Pair} */ (at);
  /** @type {Targets["cellAt"]} */
  const cellAt = layout.grid && ((left, top) => tileAt(frame, tiles, left, top));
  const gap = gapOnPlane(scene, frame, (left, top) =>
    cellAt ? cellAt(left, top) !== undefined : isInPlot(frame, left, top),
  );
  const marks = svg`
    <path class="seam" d=${seams ?? ""} /><path class="well" d=${wells ?? ""} />
    <path class="boundary halo" d=${boundary} /><path class="boundary" d=${boundary} />
    ${gap.mark}${readingMarks(frame, surface, readings, locate)}
    ${symbols(frame, failed.map(locate), "failed")}${symbols(frame, open.map(locate), "open")}`;
  const describe = (/** @type {number} */ cell) => describeCell(scene, sites, cell);
  return html`
    <div class="stage">
      ${paint(frame, painted, layer)}
      ${framed(frame, `${layerName} over ${across.name} and ${up.name}`, marks)}
      ${cursor({ spots, isLine: false, cellAt, describe, rank: surface.rank })}
    </div>
    ${legend([
      layer.key,
      boundary ? lineEntry("boundary", surface.edgeName) : "",
      gap.entry,
      siteEntries(surface, all[0], sites),
    ])}`;
}

/**
 * Width over height, where the axes must be drawn to one scale. A wafer must come out round.
 * @param {Scene["layout"]} layout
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
 * The cell under each pixel, where less of it is painted, and the paths that lie over the cells.
 * @param {Scene} scene
 * @param {Frame} frame
 * @param {Spots} spots
 * @returns {{ tiles: Int32Array, painted?: Int32Array, boundary: string, seams?: string, wells?: string }}
 */
function arrange({ surface, layout: { spreads, grid, isPlate, isProjected } }, frame, spots) {
  const divide = surface.divide ?? surface;
  if (grid && isPlate) {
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
      painted: spotTiles(frame, spots, radius, surface.rank),
      wells: wells.join(""),
      boundary: betweenTiles(divide, frame, spreads, grid),
    };
  }
  if (grid) {
    const isBlocky = spreads.some(
      ({ isCategory, levels }) => isCategory || levels.length <= COARSE_LEVELS,
    );
    return {
      tiles: gridTiles(frame, spreads, grid),
      seams: isBlocky ? seamsOf(frame, spreads) : "",
      boundary: isBlocky
        ? betweenTiles(divide, frame, spreads, grid)
        : throughGrid(divide, spots, grid, spreads[1].levels.length),
    };
  }
  const spacing = Math.sqrt((frame.plot.width * frame.plot.height) / spots.x.length);
  const hasBoundary = !isProjected && !spreads.some(({ isCategory }) => isCategory);
  const radius = Math.max(
    1.5,
    Math.min(spacing, frame.plot.height * (hasBoundary ? LARGEST_PATCH : LARGEST_DOT)),
  );
  return {
    tiles: spotTiles(frame, spots, radius, surface.rank),
    boundary: hasBoundary ? amongSpots(divide, spots, 2.5 * spacing) : "",
  };
}

/**
 * @param {Frame} frame
 * @param {Scene["layout"]["spreads"]} spreads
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
