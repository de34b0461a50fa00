/** @file Draws a surface along one axis: a curve with its band, over a strip of its classes. */

/** @import { Column, Observation, Suggestion } from "../api/types.js" */
/** @import { Frame } from "../chart/frame.js" */
/** @import { Pair, Span } from "../chart/marks.js" */
/** @import { Spread } from "./layout.js" */
/** @import { Scene } from "./surface.js" */

import { framed, gridLines, makeFrame, rule } from "../chart/frame.js";
import { areaEntry, legend, lineEntry } from "../chart/legend.js";
import { band, line, symbols, whiskers } from "../chart/marks.js";
import { extentOf } from "../chart/scale.js";
import { titled } from "../ui/format.js";
import { html, svg } from "../ui/screen.js";
import { layerOf } from "./colouring.js";
import { cursor } from "./cursor.js";
import { gapOnProfile } from "./gap.js";
import { dimensionOf, NO_CELL } from "./layout.js";
import { gridTiles, paint, tileAt } from "./raster.js";
import { remembered } from "./remembered.js";
import { describeCell, readingMarks, siteEntries, sitesOn } from "./sites.js";

const STRIP_HEIGHT = 14;
/** More cells than this would add nothing to a curve. */
const MOST_DRAWN = 2000;

const orderOf = remembered(putInOrder);
const spotsOf = remembered(spotsOnCurve);

/**
 * @param {number} width
 * @param {Scene} scene
 * @param {string} layerName
 * @param {[Observation[], Suggestion[], Suggestion[]]} all Readings, open suggestions and failures.
 */
export function drawProfile(width, scene, layerName, ...all) {
  const { surface } = scene;
  const [spread] = scene.layout.spreads;
  const across = dimensionOf(spread, true);
  const sites = sitesOn(scene, all, [across.extent]);
  const { readings, open, failed } = sites;
  const { cells, row } = orderOf(spread);

  /** @type {(column: Column) => Pair[]} */
  const along = (column) => cells.map((cell) => [spread.values[cell], column[cell]]);
  const [estimates, prior] = [along(surface.values), surface.prior ? along(surface.prior) : []];
  /** @type {Span[]} */
  const spans = cells.flatMap((cell) =>
    surface.band ? [[spread.values[cell], ...surface.band(cell)]] : [],
  );
  /** @type {(site: Observation & { at: number[] }) => Pair} */
  const atValue = (reading) => [reading.at[0], surface.heightOf?.(reading) ?? surface.edges[0]];
  const heights = [...estimates, ...prior, ...spans, ...readings.map(atValue)].flatMap(
    ([, ...up]) => up,
  );
  const extent = extentOf([...heights, ...surface.edges, ...(surface.extent ?? [])], {
    spare: 0.1,
    isLog: surface.isLog,
  });
  const frame = makeFrame(
    across,
    {
      name: titled(surface.name, surface.unit),
      extent,
      isLog: surface.isLog,
      label: surface.label,
    },
    { width, height: Math.min(400, 0.75 * width) },
  );

  const foot = { ...frame, plot: stripOf(frame) };
  const footing = foot.plot.top + STRIP_HEIGHT / 2;
  /** @type {(site: { at: number[] }) => Pair} */
  const onStrip = ({ at }) => [at[0], frame.y.valueAt(footing)];
  // The strip is a grid of one row.
  const tiles = gridTiles(foot, [spread, { ...spread, levels: [1] }], row);
  const cellAt = (/** @type {number} */ left) => tileAt(foot, tiles, left, footing);
  const gap = gapOnProfile(scene, { ...frame, plot: aboveStrip(frame) });
  const marks = svg`
    ${gap.mark}${gridLines(frame)}
    ${spread.isCategory ? whiskers(frame, spans) : band(frame, spans)}
    ${surface.edges.map((edge) => rule(frame, edge))}
    ${line(frame, prior, "line prior")}
    ${spread.isCategory ? symbols(frame, estimates, "dot") : line(frame, estimates)}
    ${readingMarks(frame, surface, readings, atValue)}
    ${symbols(frame, failed.map(onStrip), "failed")}${symbols(frame, open.map(onStrip), "open")}`;
  const layer = layerOf(scene, layerName);
  const describe = (/** @type {number} */ cell) => describeCell(scene, sites, cell);
  const spots = () => spotsOf(scene, frame);
  return html`
    <div class="stage">
      ${paint(foot, tiles, layer)}
      ${framed(frame, `${surface.name} along ${across.name}`, marks)}
      ${cursor({ count: spread.values.length, spots, isLine: true, cellAt, describe })}
    </div>
    ${legend([
      lineEntry("line", surface.name.toLowerCase()),
      surface.band ? areaEntry("band", "likely range") : "",
      surface.prior ? lineEntry("line prior", "prior") : "",
      lineEntry("rule", surface.heightOf ? "threshold" : surface.edgeName),
      gap.entry,
      siteEntries(surface, all[0], sites),
    ])}
    ${legend([layer.key])}`;
}

/** @param {Frame} frame */
function aboveStrip({ plot }) {
  return { ...plot, height: plot.height - STRIP_HEIGHT };
}

/** @param {Frame} frame */
function stripOf({ plot }) {
  return { ...plot, top: plot.top + plot.height - STRIP_HEIGHT, height: STRIP_HEIGHT };
}

/**
 * The cell at each level, and those of them that the curve runs through.
 * @param {Spread} spread
 */
function putInOrder({ values, levels }) {
  const cellAt = new Map(Array.from(values, (value, cell) => [value, cell]));
  const row = Int32Array.from(levels, (level) => cellAt.get(level) ?? NO_CELL);
  const ordered = row.filter((cell) => cell !== NO_CELL);
  const stride = Math.ceil(ordered.length / MOST_DRAWN);
  return { row, cells: [...ordered.filter((_, index) => index % stride === 0)] };
}

/**
 * @param {Scene} scene
 * @param {Frame} frame
 */
function spotsOnCurve({ layout, surface }, { x, y }) {
  const [{ values }] = layout.spreads;
  return {
    x: values.map((value) => x.place(value)),
    y: values.map((_, cell) => y.place(surface.values[cell])),
  };
}
