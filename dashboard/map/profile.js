/** @file Draws a surface along one axis: a curve with its band, over a strip of its classes. */

/** @import { Observation, Suggestion } from "../api/types.js" */
/** @import { Frame } from "../chart/frame.js" */
/** @import { Pair, Span } from "../chart/marks.js" */
/** @import { Scene } from "./surface.js" */

import { framed, gridLines, makeFrame, rule } from "../chart/frame.js";
import { areaEntry, legend, lineEntry } from "../chart/legend.js";
import { band, line, symbols, whiskers } from "../chart/marks.js";
import { extentOf } from "../chart/scale.js";
import { titled } from "../ui/format.js";
import { html, svg } from "../ui/screen.js";
import { cursor } from "./cursor.js";
import { gapOnProfile } from "./gap.js";
import { dimensionOf, NO_CELL } from "./layout.js";
import { gridTiles, paint, tileAt } from "./raster.js";
import { describeCell, readingMarks, siteEntries, sitesOn } from "./sites.js";

const STRIP_HEIGHT = 14;
/** More cells than this would add nothing to a curve. */
const MOST_DRAWN = 2000;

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
  const ordered = d3.sort(d3.range(spread.values.length), (cell) => spread.values[cell]);
  const cells = ordered.filter((_, index) => index % Math.ceil(ordered.length / MOST_DRAWN) === 0);

  /** @type {(column: number[]) => Pair[]} */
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
  const tiles = stripTiles(foot, scene);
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
  const spots = {
    x: spread.values.map((value) => frame.x.place(value)),
    y: Float64Array.from(surface.values, (value) => frame.y.place(value)),
  };
  const layer = surface.layers[layerName]();
  return html`
    <div class="stage">
      ${paint(foot, tiles, layer)}
      ${framed(frame, `${surface.name} along ${across.name}`, marks)}
      ${cursor({ spots, isLine: true, cellAt, describe: (cell) => describeCell(scene, sites, cell) })}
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
 * The cell under each pixel of the strip, which is a grid of one row.
 * @param {Frame} foot
 * @param {Scene} scene
 */
function stripTiles(foot, { layout }) {
  const [spread] = layout.spreads;
  const cellAt = new Map(Array.from(spread.values, (value, cell) => [value, cell]));
  const row = Int32Array.from(spread.levels, (level) => cellAt.get(level) ?? NO_CELL);
  return gridTiles(foot, [spread, { ...spread, levels: [1] }], row);
}
