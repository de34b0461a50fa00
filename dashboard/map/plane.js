/** @file Draws a surface over two axes. */

/** @import { Observation, Suggestion } from "../api/types.js" */
/** @import { Pair } from "../chart/marks.js" */
/** @import { Arrangement } from "./arrangement.js" */
/** @import { Targets } from "./cursor.js" */
/** @import { Layer } from "./layer.js" */
/** @import { Scene } from "./surface.js" */

import { framed, isInPlot } from "../chart/frame.js";
import { legend, lineEntry } from "../chart/legend.js";
import { symbols } from "../chart/marks.js";
import { html, svg } from "../ui/screen.js";
import { arrange } from "./arrangement.js";
import { layerOf } from "./colouring.js";
import { cursor } from "./cursor.js";
import { gapOnPlane } from "./gap.js";
import { paint, tileAt } from "./raster.js";
import { remembered } from "./remembered.js";
import { describeCell, readingMarks, siteEntries, sitesOn } from "./sites.js";

// New readings and suggestions change only the marks, and a new fit leaves the cells in place.
const arrangementOf = remembered(arrange);
const boundaryOf = remembered(traceBoundary);
const canvasOf = remembered(paintLayer);

/**
 * @param {number} width
 * @param {Scene} scene
 * @param {string} layerName
 * @param {[Observation[], Suggestion[], Suggestion[]]} all Readings, open suggestions and failures.
 */
export function drawPlane(width, scene, layerName, ...all) {
  const { surface, layout } = scene;
  const arrangement = arrangementOf(layout, width, surface.mayBeSpatial);
  const { frame, dimensions, spots, tiles, wells, seams } = arrangement;
  const [across, up] = dimensions;
  const boundary = boundaryOf(scene, arrangement);
  const layer = layerOf(scene, layerName);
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
      ${canvasOf(layer, arrangement)}
      ${framed(frame, `${layerName} over ${across.name} and ${up.name}`, marks)}
      ${cursor({ count: spots.x.length, spots: () => spots, isLine: false, cellAt, describe, rank: surface.rank })}
    </div>
    ${legend([
      layer.key,
      boundary ? lineEntry("boundary", surface.edgeName) : "",
      gap.entry,
      siteEntries(surface, all[0], sites),
    ])}`;
}

/**
 * @param {Scene} scene
 * @param {Arrangement} arrangement
 */
function traceBoundary({ surface }, { trace }) {
  return trace(surface.divide ?? surface);
}

/**
 * @param {Layer} layer
 * @param {Arrangement} arrangement
 */
function paintLayer(layer, { frame, tiles, painted = tiles }) {
  return paint(frame, painted, layer);
}
