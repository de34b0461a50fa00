/** @file The readings, open suggestions and failures that lie on a scene. */

/** @import { Observation, Point, Suggestion } from "../api/types.js" */
/** @import { Frame } from "../chart/frame.js" */
/** @import { Pair } from "../chart/marks.js" */
/** @import { Scene, Surface } from "./surface.js" */

import { formatPoint, pointParts } from "../campaign/points.js";
import { symbolEntry } from "../chart/legend.js";
import { symbols } from "../chart/marks.js";
import { html } from "../ui/screen.js";
import { levelFinder } from "./layout.js";
import { liesOn } from "./section.js";

/** Coordinates that differ by less than this share of their size are the same. */
const ROUNDING = 1e-9;
const CELL_DIGITS = 8;
const MOST_LISTED = 3;

/** @typedef {{ readings: Observation[], open: Suggestion[], failed: Suggestion[] }} Sites */

/**
 * The sites of each kind that are in view.
 * @param {Scene} scene
 * @param {[Observation[], Suggestion[], Suggestion[]]} sites Readings, open suggestions and failures.
 * @param {[low: number, high: number][]} extents Of the axes that are drawn.
 */
export function sitesOn(scene, [observations, open, failed], extents) {
  const { surface } = scene;
  // A slip in one outcome casts no doubt on the map of another.
  const isOfAnother = (/** @type {Observation} */ { checked_outcome }) =>
    surface.outcome !== undefined && checked_outcome !== surface.outcome;
  const readings = observations
    .filter((reading) => isOf(surface, reading))
    .map((reading) => (isOfAnother(reading) ? { ...reading, suspect: false } : reading));
  return {
    readings: inView(scene, readings, extents),
    open: inView(scene, open, extents),
    failed: inView(scene, failed, extents),
  };
}

/**
 * Whether a reading counts, and says anything of a surface.
 * @param {Surface} surface
 * @param {Observation} reading
 */
function isOf({ readingKinds }, reading) {
  return !reading.retracted && readingKinds.some(({ holds }) => holds(reading));
}

/**
 * @template {Observation | Suggestion} Site
 * @param {Scene} scene
 * @param {Site[]} sites
 * @param {[low: number, high: number][]} extents
 * @returns {(Site & { at: number[] })[]} Those in view, with their position on each drawn axis.
 */
function inView({ section, layout }, sites, extents) {
  const locate = (/** @type {Point} */ point) =>
    layout.spreads.map(({ axis, toNumber }) => toNumber(point[axis.name]));
  return sites
    .filter((site) => liesOn(section, site.point))
    .map((site) => ({ ...site, at: locate(site.point) }))
    .filter(({ at }) =>
      at.every((value, index) => value >= extents[index][0] && value <= extents[index][1]),
    );
}

/**
 * The symbols of some readings, each in the colour of its kind.
 * @template {Observation} Reading
 * @param {Frame} frame
 * @param {Surface} surface
 * @param {Reading[]} readings
 * @param {(reading: Reading) => Pair} locate
 */
export function readingMarks(frame, { readingKinds }, readings, locate) {
  const sound = readings.filter(({ suspect }) => !suspect);
  return [
    ...readingKinds
      .filter(({ holds }) => sound.some(holds))
      .map(({ holds, colour, symbol = "reading" }) =>
        symbols(frame, sound.filter(holds).map(locate), symbol, colour),
      ),
    symbols(frame, readings.filter(({ suspect }) => suspect).map(locate), "suspect"),
  ];
}

/**
 * The legend's entries for the sites in view.
 * @param {Surface} surface
 * @param {Observation[]} all
 * @param {Sites} sites
 */
export function siteEntries(surface, all, { readings: shown, open, failed }) {
  const count = all.filter((reading) => isOf(surface, reading)).length;
  return [
    surface.readingKinds
      .filter(({ holds }) => shown.some((reading) => !reading.suspect && holds(reading)))
      .map(({ meaning, colour, symbol = "reading" }) => symbolEntry(symbol, meaning, colour)),
    shown.some(({ suspect }) => suspect) ? symbolEntry("suspect", "suspect") : "",
    open.length > 0 ? symbolEntry("open", "to measure") : "",
    failed.length > 0 ? symbolEntry("failed", "gave no reading") : "",
    shown.length < count
      ? html`<li>Of the readings, ${shown.length} of ${count} lie in this view</li>`
      : "",
  ];
}

/**
 * A cell's coordinates and figures, and what was measured there. A reading from elsewhere on its
 * tile is given with its own point.
 * @param {Scene} scene
 * @param {ReturnType<typeof sitesOn>} sites
 * @param {number} cell
 * @returns {[label: string, text: string][]}
 */
export function describeCell({ surface, layout, axes }, { readings, failed }, cell) {
  const own = Object.entries(surface.cells.points).map(
    ([name, column]) => /** @type {const} */ ([name, column[cell]]),
  );
  const isHere = (/** @type {{ point: Point }} */ { point }) =>
    own.every(
      ([name, at]) =>
        at === point[name] ||
        (typeof at === "number" && Math.abs(at - Number(point[name])) <= ROUNDING * Math.abs(at)),
    );
  const hasTiles = Boolean(layout.grid) || layout.spreads.length === 1;
  const finders = hasTiles ? layout.spreads.map(levelFinder) : [];
  const isOnTile = (/** @type {{ at: number[] }} */ { at }) =>
    hasTiles &&
    finders.every(
      (levelOf, index) => levelOf(at[index]) === levelOf(layout.spreads[index].values[cell]),
    );
  const rounded = own.map(([name, at]) => [
    name,
    typeof at === "string" ? at : Number(at.toPrecision(CELL_DIGITS)),
  ]);
  /** @type {[string, string][]} */
  const measured = readings
    .filter((reading) => isHere(reading) || isOnTile(reading))
    .slice(-MOST_LISTED)
    .map((reading) => {
      const { suspect, point } = reading;
      const text = surface.quote(reading);
      if (isHere(reading)) return [suspect ? "Suspect reading" : "Measured", text];
      return [suspect ? "Suspect nearby" : "Nearby", `${text} at ${formatPoint(point, axes)}`];
    });
  if (failed.some(isHere)) measured.push(["Failed", "no reading"]);
  return [...pointParts(Object.fromEntries(rounded), axes), ...surface.describe(cell), ...measured];
}
