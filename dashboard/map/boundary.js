/**
 * @file Traces where a surface crosses its edges, as an SVG path. `d3.contours` would close each
 * line along the rim of the map and of its holes, where nothing crosses.
 */

/** @import { Frame } from "../chart/frame.js" */
/** @import { Spots } from "./cursor.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Divide } from "./surface.js" */

import { borders, NO_CELL } from "./layout.js";

/**
 * A smooth line through a grid.
 * @param {Divide} divide
 * @param {Spots} spots
 * @param {Int32Array} grid
 * @param {number} rows
 */
export function throughGrid(divide, spots, grid, rows) {
  let path = "";
  for (let place = 0; place < grid.length - rows; place++) {
    if (place % rows === rows - 1) continue;
    path += acrossTriangle(divide, spots, grid[place], grid[place + 1], grid[place + rows]);
    path += acrossTriangle(
      divide,
      spots,
      grid[place + 1],
      grid[place + rows],
      grid[place + rows + 1],
    );
  }
  return path;
}

/**
 * A smooth line among scattered cells, between those no further apart than `reach`.
 * @param {Divide} divide
 * @param {Spots} spots
 * @param {number} reach
 */
export function amongSpots(divide, spots, reach) {
  const { x, y } = spots;
  const pairs = new Float64Array(2 * x.length).map((_, index) => (index % 2 ? y : x)[index >> 1]);
  const { triangles } = new d3.Delaunay(pairs);
  const isNear = (/** @type {number} */ from, /** @type {number} */ to) =>
    Math.hypot(x[from] - x[to], y[from] - y[to]) <= reach;
  let path = "";
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const [a, b, c] = [triangles[corner], triangles[corner + 1], triangles[corner + 2]];
    const piece = acrossTriangle(divide, spots, a, b, c);
    if (piece && isNear(a, b) && isNear(b, c) && isNear(c, a)) path += piece;
  }
  return path;
}

/**
 * The borders between tiles on different sides, for categories, which have nothing in between.
 * @param {Divide} divide
 * @param {Frame} frame
 * @param {Layout["spreads"]} spreads
 * @param {Int32Array} grid
 */
export function betweenTiles({ values, edges }, { x, y }, [across, up], grid) {
  const [lefts, bottoms] = [borders(across).map(x.place), borders(up).map(y.place)];
  const rows = up.levels.length;
  const differ = (/** @type {number} */ one, other = NO_CELL) =>
    one !== NO_CELL &&
    other !== NO_CELL &&
    edges.some((edge) => values[one] > edge !== values[other] > edge);
  let path = "";
  grid.forEach((cell, place) => {
    const [column, row] = [Math.floor(place / rows), place % rows];
    const corner = `M${lefts[column + 1]},${bottoms[row + 1]}`;
    if (differ(cell, grid[place + rows])) path += `${corner}V${bottoms[row]}`;
    if (row + 1 < rows && differ(cell, grid[place + 1])) path += `${corner}H${lefts[column]}`;
  });
  return path;
}

/**
 * The pieces of boundary in the triangle of three cells, within which the surface is taken as flat.
 * @param {Divide} divide
 * @param {Spots} spots
 * @param {number} a
 * @param {number} b
 * @param {number} c
 */
function acrossTriangle({ values, edges }, { x, y }, a, b, c) {
  if (a === NO_CELL || b === NO_CELL || c === NO_CELL) return "";
  let path = "";
  for (const edge of edges) {
    const isAbove = values[a] > edge;
    if (values[b] > edge === isAbove && values[c] > edge === isAbove) continue;
    const crossed = d3
      .pairs([a, b, c, a])
      .filter(([from, to]) => values[from] > edge !== values[to] > edge);
    const ends = crossed.map(([from, to]) => {
      const share = (edge - values[from]) / (values[to] - values[from]);
      return [x, y].map((along) => (along[from] + share * (along[to] - along[from])).toFixed(1));
    });
    path += `M${ends[0]}L${ends[1]}`;
  }
  return path;
}
