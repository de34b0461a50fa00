/** @file What kind of axis a domain has. */

/** @import { Axis, Campaign, Series } from "../api/types.js" */

import { titled } from "../ui/format.js";

/** @param {Campaign | Series} campaign */
export function axesOf({ domain }) {
  return domain?.axes ?? [];
}

/**
 * An axis's name with its unit.
 * @param {string} name
 * @param {Axis[]} [axes]
 */
export function axisTitle(name, axes) {
  return titled(name, axes?.find((axis) => axis.name === name)?.unit);
}

/**
 * A plate's lettered rows, and the axis beside them that numbers its columns.
 * @param {Axis[]} axes
 */
export function plateOf(axes) {
  const index = axes.findIndex(({ letters }) => letters);
  if (index < 0) return undefined;
  const others = axes.filter((axis) => !axis.letters && !isCategoryAxis(axis));
  const column =
    others.find(({ name }) => /^col/i.test(name)) ??
    others.find((axis) => axis === axes[index + 1]);
  return column && { row: axes[index], column };
}

/**
 * The axes that have more than one value, or else the first. A plate's come first, as they are drawn.
 * @param {Campaign | Series} campaign
 */
export function freeAxes(campaign) {
  const axes = axesOf(campaign);
  const plate = plateOf(axes);
  const free = axes.filter(({ values, min, max }) => (values ? values.length > 1 : min !== max));
  if (plate) return [...new Set([plate.column, plate.row, ...free])];
  return free.length > 0 ? free : axes.slice(0, 1);
}

/** @param {Axis} axis */
export function isCategoryAxis({ values }) {
  return typeof values?.[0] === "string";
}

/** @param {Axis} axis */
export function isContinuous({ values, step, type }) {
  return !values && !step && type !== "integer";
}

/**
 * From an axis's bounds to 0 and 1.
 * @param {Axis} axis
 */
export function unitScale({ min, max, scale }) {
  return (scale === "log" ? d3.scaleLog() : d3.scaleLinear()).domain([min ?? 0, max ?? 1]);
}
