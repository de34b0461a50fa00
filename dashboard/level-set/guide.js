/** @file Chooses the slices of a domain that are worth offering, from where its cells lie. */

/** @import { Axis, Cells, Column, Coordinate } from "../api/types.js" */
/** @import { Guide } from "../map/section.js" */

import { isContinuous, unitScale } from "../map/axis.js";
import { GRID_FILL } from "../map/layout.js";

const MOST_STOPS = 200;
const ROUND_STOPS = 20;
/** A slice that holds less than this share of some scattered cells shows too little of them. */
const LEAST_SLICE = 0.125;

/**
 * @param {Axis[]} axes
 * @param {Cells} whole The cells of the whole domain.
 * @returns {Guide}
 */
export function guideThrough(axes, whole) {
  const stops = new Map(axes.map((axis) => [axis.name, stopsOn(axis, whole.points[axis.name])]));
  /** @type {Map<string, Map<string, Coordinate>>} Finding them takes a pass over every cell. */
  const known = new Map();
  return {
    stops: ({ name }) => stops.get(name) ?? [],
    holds(drawn) {
      const key = JSON.stringify(drawn);
      const held = known.get(key) ?? holdOthers(drawn, stops, whole);
      known.set(key, held);
      return held;
    },
  };
}

/**
 * Holds axes near their middle, from the last, until no cell hides another. So the last part of
 * a mixture stays free, and scattered cells, which no slice would show, are all kept.
 * @param {string[]} drawn
 * @param {Map<string, Coordinate[]>} stopsByAxis
 * @param {Cells} whole
 */
function holdOthers(drawn, stopsByAxis, { points, sampled }) {
  const held = new Map();
  const spot = (/** @type {number} */ cell) => drawn.map((name) => points[name][cell]).join("\n");
  let cells = d3.range(points[drawn[0]].length);
  for (const [name, stops] of [...stopsByAxis].reverse()) {
    if (drawn.includes(name)) continue;
    if (!sampled && new Set(cells.map(spot)).size === cells.length) break;
    const groups = d3.group(cells, (cell) => points[name][cell]);
    const most = d3.max(groups.values(), (group) => group.length) ?? 0;
    const full = stops.filter((stop) => 2 * (groups.get(stop)?.length ?? 0) >= most);
    const choices = sampled || full.length < 3 ? stops : full;
    const middle = choices[Math.floor((choices.length - 1) / 2)];
    held.set(name, middle);
    cells =
      groups.get(middle) ??
      d3.least(groups, ([at]) => Math.abs(Number(at) - Number(middle)))?.[1] ??
      [];
  }
  const [across, up] = drawn.map((name) => new Set(cells.map((cell) => points[name][cell])).size);
  const isGrid = cells.length >= GRID_FILL * across * up;
  return sampled || isGrid || cells.length >= LEAST_SLICE * points[drawn[0]].length
    ? held
    : new Map();
}

/**
 * The values at which an axis can be held.
 * @param {Axis} axis
 * @param {Column<Coordinate>} column
 * @returns {Coordinate[]}
 */
function stopsOn(axis, column) {
  if (axis.values) return axis.values;
  const levels = d3.sort(new Set(Array.from(column, Number)));
  // The cells of a continuous axis lie at values such as 0.47619…, which nobody would ask for.
  const isTidy = levels.every((level) => Number(level.toPrecision(10)) === level);
  if (isContinuous(axis) && (!isTidy || levels.length > MOST_STOPS))
    return unitScale(axis).ticks(ROUND_STOPS);
  const stride = Math.ceil(levels.length / MOST_STOPS);
  return levels.filter((_, index) => index % stride === 0);
}
