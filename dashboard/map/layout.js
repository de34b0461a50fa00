/** @file How cells lie on the axes that are drawn: on a grid, perhaps with holes, or scattered. */

/** @import { Axis, Cells, Column, Coordinate, Interval } from "../api/types.js" */
/** @import { Dimension } from "../chart/scale.js" */

import { formatCoordinate } from "../campaign/points.js";
import { extentOf } from "../chart/scale.js";
import { formatNumber, titled } from "../ui/format.js";
import { isCategoryAxis, plateOf } from "./axis.js";
import { remembered } from "./remembered.js";

/** Cells that fill this share of their lattice are a masked grid rather than scattered. */
export const GRID_FILL = 0.2;
/** With no more levels than this, each has a tick. */
const FEW_LEVELS = 12;
/** The columns of the largest plate, of 3456 wells. */
const MOST_WELLS = 72;
/** The most places that are laid out for cells that fill less of their lattice. */
const LARGEST_LATTICE = 3e6;
export const NO_CELL = -1;

/**
 * The cells along one axis. A category counts as its label's index.
 * @typedef {object} Spread
 * @property {Axis} axis
 * @property {boolean} isCategory
 * @property {(at: Coordinate) => number} toNumber
 * @property {Float64Array} values One for each cell.
 * @property {number[]} levels The distinct values, from the lowest.
 */

/**
 * @typedef {object} Layout
 * @property {Spread[]} spreads Across, then up.
 * @property {Int32Array} [grid] The cell at each pair of levels, the second fastest.
 * @property {boolean} isPlate Whether the grid is one of wells.
 * @property {boolean} isProjected Whether neighbours on the page may be far apart on another axis.
 */

/**
 * @param {Pick<Cells, "points">} cells
 * @param {Axis[]} drawn
 * @param {boolean} hasHiddenAxes Whether some axis is neither drawn nor held.
 * @param {Layout} [last] Is given back if the cells lie as they did, and with it all that is
 *   remembered of it.
 * @returns {Layout}
 */
export function layOut(cells, drawn, hasHiddenAxes, last) {
  if (last && isOf(last, cells, drawn) && last.isProjected === (!last.grid && hasHiddenAxes))
    return last;
  const own = drawn.map((axis) => spread(axis, cells.points[axis.name]));
  const hasWells =
    Boolean(plateOf(drawn.toReversed())) && own.every(({ values }) => values.every(isWellNumber));
  const spreads = hasWells ? own.map(withEmptyWells) : own;
  const grid = spreads.length === 2 ? gridFor(spreads[0], spreads[1], hasWells) : undefined;
  return { spreads, grid, isPlate: hasWells && Boolean(grid), isProjected: !grid && hasHiddenAxes };
}

/**
 * @param {Layout} layout
 * @param {Pick<Cells, "points">} cells
 * @param {Axis[]} drawn
 */
function isOf({ spreads }, { points }, drawn) {
  if (JSON.stringify(spreads.map(({ axis }) => axis)) !== JSON.stringify(drawn)) return false;
  return spreads.every(({ axis, toNumber, values }) => {
    const column = points[axis.name];
    if (column.length !== values.length) return false;
    for (let cell = 0; cell < values.length; cell++) {
      if (toNumber(column[cell]) !== values[cell]) return false;
    }
    return true;
  });
}

/** @param {number} level */
function isWellNumber(level) {
  return Number.isInteger(level) && level >= 1 && level <= MOST_WELLS;
}

/**
 * A plate starts at A1, and keeps the rows and columns that hold nothing.
 * @param {Spread} spread
 */
function withEmptyWells(spread) {
  return { ...spread, levels: d3.range(1, Math.max(d3.max(spread.values) ?? 0, 2) + 1) };
}

/**
 * @param {Axis} axis
 * @param {Column<Coordinate>} column
 * @returns {Spread}
 */
function spread(axis, column) {
  const isCategory = isCategoryAxis(axis);
  const indices = new Map(axis.values?.map((label, index) => [label, index]));
  /** @type {Spread["toNumber"]} */
  const toNumber = isCategory ? (label) => indices.get(label) ?? Number.NaN : Number;
  const values = new Float64Array(column.length).map((_, cell) => toNumber(column[cell]));
  const levels = isCategory ? [...indices.values()] : withShores(distinct(values));
  return { axis, isCategory, toNumber, values, levels };
}

/**
 * From the lowest. A set of so many numbers would be slower.
 * @param {Float64Array} values
 */
function distinct(values) {
  const sorted = values.toSorted();
  return Array.from(sorted.filter((value, index) => value !== sorted[index - 1]));
}

/**
 * Adds an empty level on each side of a gap in even steps, so that no tile stretches across it.
 * @param {number[]} levels
 */
function withShores(levels) {
  const steps = d3.pairs(levels, (low, high) => high - low);
  const least = d3.min(steps) ?? 0;
  if (steps.filter((step) => step < 1.01 * least).length < 0.75 * steps.length) return levels;
  return levels.flatMap((level, index) => {
    if (steps[index] > 2.5 * least) return [level, level + least, levels[index + 1] - least];
    return steps[index] > 1.5 * least ? [level, level + steps[index] / 2] : [level];
  });
}

/**
 * The grid of cells that fill much of their lattice, or lie on it in patches as a site's parts do.
 * @param {Spread} across
 * @param {Spread} up
 * @param {boolean} hasWells
 */
function gridFor(across, up, hasWells) {
  const [count, rows] = [across.values.length, up.levels.length];
  const size = across.levels.length * rows;
  if (hasWells || count >= GRID_FILL * size || (across.isCategory && up.isCategory))
    return gridOf(across, up);
  const grid = size <= LARGEST_LATTICE ? gridOf(across, up) : undefined;
  const inner = grid?.filter((_, place) =>
    [0, 1, rows].every((step) => grid[place + step] > NO_CELL),
  );
  return inner && 2 * inner.length >= count ? grid : undefined;
}

/**
 * Nothing if two cells fall on one tile.
 * @param {Spread} across
 * @param {Spread} up
 */
function gridOf(across, up) {
  const size = across.levels.length * up.levels.length;
  const placeOf = placeFinder(across, up);
  const grid = new Int32Array(size).fill(NO_CELL);
  for (let cell = 0; cell < across.values.length; cell++) {
    const place = placeOf(cell);
    if (grid[place] !== NO_CELL) return undefined;
    grid[place] = cell;
  }
  return grid;
}

/**
 * Finds where a cell is in the lattice of all pairs of levels, the second fastest.
 * @param {Spread} across
 * @param {Spread} up
 * @returns {(cell: number) => number}
 */
export function placeFinder(across, up) {
  const [columns, rows] = [across, up].map(
    ({ levels }) => new Map(levels.map((level, index) => [level, index])),
  );
  return (cell) =>
    (columns.get(across.values[cell]) ?? 0) * rows.size + (rows.get(up.values[cell]) ?? 0);
}

/** The borders between the tiles of some levels, and the outer two: each reaches half way to the next. */
export const borders = remembered(findBorders);

/** @param {Spread} spread */
function findBorders({ axis, levels }) {
  if (levels.length === 1) return extentOf(levels);
  const [warp, unwarp] = axis.scale === "log" ? [Math.log, Math.exp] : [Number, Number];
  const warped = levels.map((level) => warp(level));
  const inner = d3.pairs(warped, (low, high) => (low + high) / 2);
  const [first, last] = [
    2 * warped[0] - inner[0],
    2 * warped[levels.length - 1] - inner[levels.length - 2],
  ];
  return [first, ...inner, last].map((border) => unwarp(border));
}

/**
 * Finds the index of the level whose tile holds a value. The outer tiles go on for ever.
 * @param {Spread} spread
 * @returns {(value: number) => number}
 */
export function levelFinder(spread) {
  const all = borders(spread);
  return (value) => d3.bisect(all, value, 1, all.length - 1) - 1;
}

/**
 * The axis of a chart that shows a spread.
 * @param {Spread} spread
 * @param {boolean} isTiled Whether each cell is a tile, which needs room on both sides.
 * @param {boolean} [isPlate] Whether each level has a tick, however many there are.
 * @returns {Dimension}
 */
export function dimensionOf(spread, isTiled, isPlate) {
  const { axis, isCategory, levels } = spread;
  const [name, isLog] = [titled(axis.name, axis.unit), axis.scale === "log"];
  const all = isTiled || isCategory ? borders(spread) : undefined;
  /** @type {Interval} */
  const extent = all
    ? extentOf([all[0], all[all.length - 1]])
    : extentOf(levels, { spare: 0.05, isLog });
  if (isCategory) {
    return {
      name,
      extent,
      stops: levels,
      label: (index) => String(axis.values?.[index]),
    };
  }
  const hasStops = isPlate || (isTiled && levels.length <= FEW_LEVELS);
  return {
    name,
    extent,
    isLog,
    isWhole: axis.type === "integer" || Boolean(axis.letters),
    stops: hasStops ? levels : undefined,
    label: (at) =>
      axis.letters ? formatCoordinate(at, axis) : formatNumber(at, hasStops ? 7 : 12),
  };
}
