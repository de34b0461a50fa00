/** @file The part of a domain that fits on a page: one or two axes drawn, and the others held. */

/** @import { Axis, Coordinate, Point } from "../api/types.js" */

import { isContinuous, unitScale } from "./axis.js";

/** A point this near a held value, as a share of a continuous axis, is shown on the slice. */
const SLICE_REACH = 0.05;

/**
 * @typedef {object} Section
 * @property {Axis[]} drawn Across, then up.
 * @property {Map<Axis, Coordinate>} held An axis that is neither drawn nor held is looked along.
 */

/**
 * Which slices are worth showing.
 * @typedef {object} Guide
 * @property {(axis: Axis) => Coordinate[]} stops The values to offer for holding an axis.
 * @property {(drawn: string[]) => Map<string, Coordinate>} holds Where to hold the others at first.
 */

/**
 * Whether a point lies on a section.
 * @param {Section} section
 * @param {Point} point
 */
export function liesOn({ held }, point) {
  return [...held].every(([axis, at]) => {
    const own = point[axis.name];
    if (typeof own === "string" || typeof at === "string") return own === at;
    // On an axis whose ends meet, the same place comes round once in each period.
    const beside = (/** @type {number} */ level) =>
      axis.period ? own - axis.period * Math.round((own - level) / axis.period) : own;
    if (axis.values)
      return d3.least(axis.values.map(Number), (level) => Math.abs(level - beside(level))) === at;
    if (!isContinuous(axis)) return Math.abs(beside(at) - at) <= (axis.step ?? 1) / 2;
    const unit = unitScale(axis);
    return Math.abs(unit(beside(at)) - unit(at)) <= SLICE_REACH;
  });
}

/**
 * The query that asks the server for a section.
 * @param {Section} section
 */
export function sliceQuery({ held }) {
  return [...held].map(([axis, at]) => ["slice", `${axis.name}:${at}`]);
}
