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
 * The two triangles in each square of a grid that have a cell at every corner, as three cells each.
 * @param {Int32Array} grid
 * @param {number} rows
 */
export function trianglesOn(grid, rows) {
  const triangles = new Uint32Array(6 * grid.length);
  let length = 0;
  const add = (/** @type {number} */ a, /** @type {number} */ b, /** @type {number} */ c) => {
    if (a === NO_CELL || b === NO_CELL || c === NO_CELL) return;
    triangles[length++] = a;
    triangles[length++] = b;
    triangles[length++] = c;
  };
  for (let place = 0; place < grid.length - rows; place++) {
    if (place % rows === rows - 1) continue;
    add(grid[place], grid[place + 1], grid[place + rows]);
    add(grid[place + 1], grid[place + rows], grid[place + rows + 1]);
  }
  return triangles.slice(0, length);
}

/**
 * The triangles between scattered cells, as three cells each.
 * @param {Spots} spots
 */
export function trianglesAmong({ x, y }) {
  const pairs = new Float64Array(2 * x.length).map((_, index) => (index % 2 ? y : x)[index >> 1]);
  return new d3.Delaunay(pairs).triangles;
}

/**
 * A smooth line through the triangles that have no side longer than `reach`.
 * @param {Divide} divide
 * @param {Spots} spots
 * @param {Uint32Array} triangles
 * @param {number} [reach]
 */
export function throughTriangles(divide, spots, triangles, reach = Number.POSITIVE_INFINITY) {
  const { x, y } = spots;
  const isNear = (/** @type {number} */ from, /** @type {number} */ to) =>
    Math.hypot(x[from] - x[to], y[from] - y[to]) <= reach;
  let path = "";
  for (const [a, b, c] of crossedTriangles(sidesOf(divide), triangles)) {
    if (isNear(a, b) && isNear(b, c) && isNear(c, a))
      path += acrossTriangle(divide, spots, [a, b, c]);
  }
  return path;
}

/**
 * @param {Uint8Array} sides
 * @param {Uint32Array} triangles
 */
function crossedTriangles(sides, triangles) {
  const crossed = [];
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const side = sides[triangles[corner]];
    if (side !== sides[triangles[corner + 1]] || side !== sides[triangles[corner + 2]])
      crossed.push(triangles.subarray(corner, corner + 3));
  }
  return crossed;
}

/**
 * The borders between tiles on different sides, for categories, which have nothing in between.
 * @param {Divide} divide
 * @param {Frame} frame
 * @param {Layout["spreads"]} spreads
 * @param {Int32Array} grid
 */
export function betweenTiles(divide, { x, y }, [across, up], grid) {
  const [lefts, bottoms] = [borders(across).map(x.place), borders(up).map(y.place)];
  const rows = up.levels.length;
  const sides = sidesOf(divide);
  const differ = (/** @type {number} */ one, other = NO_CELL) =>
    one !== NO_CELL && other !== NO_CELL && sides[one] !== sides[other];
  let path = "";
  grid.forEach((cell, place) => {
    const [column, row] = [Math.floor(place / rows), place % rows];
    const corner = () => `M${lefts[column + 1]},${bottoms[row + 1]}`;
    if (differ(cell, grid[place + rows])) path += `${corner()}V${bottoms[row]}`;
    if (row + 1 < rows && differ(cell, grid[place + 1])) path += `${corner()}H${lefts[column]}`;
  });
  return path;
}

/**
 * The pieces of boundary in the triangle of three cells, within which the surface is taken as flat.
 * @param {Divide} divide
 * @param {Spots} spots
 * @param {number[]} corners
 */
function acrossTriangle({ values, edges }, { x, y }, [a, b, c]) {
  const pieces = edges.map((edge) => {
    const crossed = d3
      .pairs([a, b, c, a])
      .filter(([from, to]) => values[from] > edge !== values[to] > edge);
    const ends = crossed.map(([from, to]) => {
      const share = (edge - values[from]) / (values[to] - values[from]);
      return [x, y].map((along) => (along[from] + share * (along[to] - along[from])).toFixed(1));
    });
    return ends.length > 0 ? `M${ends[0]}L${ends[1]}` : "";
  });
  return pieces.join("");
}

/**
 * For each cell, how many edges it lies above.
 * @param {Divide} divide
 */
function sidesOf({ values, edges }) {
  const sides = new Uint8Array(values.length);
  for (const edge of edges) {
    for (let cell = 0; cell < sides.length; cell++) if (values[cell] > edge) sides[cell]++;
  }
  return sides;
}
