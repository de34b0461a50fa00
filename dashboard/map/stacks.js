/** @file Of cells that fall on one spot, chooses the one that is shown. */

/** @import { Layer } from "./layer.js" */
/** @import { Layout } from "./layout.js" */

import { placeFinder } from "./layout.js";
import { remembered } from "./remembered.js";

const bottomsOf = remembered(findBottoms);

/**
 * A layer in which the first cell on each spot, which is the one painted, has the fill of the highest.
 * @param {Layer} layer
 * @param {Layout} layout Of two axes.
 * @param {(cell: number) => number} rank
 * @returns {Layer}
 */
export function frontmost(layer, layout, rank) {
  if (layout.grid) return layer;
  const bottoms = bottomsOf(layout);
  const fillOf = layer.fillOf.slice();
  const highest = new Float64Array(bottoms.length);
  for (let cell = 0; cell < bottoms.length; cell++) {
    const bottom = bottoms[cell];
    const own = rank(cell);
    if (bottom !== cell && own <= highest[bottom]) continue;
    highest[bottom] = own;
    fillOf[bottom] = layer.fillOf[cell];
  }
  return { ...layer, fillOf };
}

/**
 * For each cell, the first that lies on its spot.
 * @param {Layout} layout
 */
function findBottoms({ spreads: [across, up] }) {
  const placeOf = placeFinder(across, up);
  /** @type {Map<number, number>} */
  const firstAt = new Map();
  return new Int32Array(across.values.length).map((_, cell) => {
    const place = placeOf(cell);
    if (!firstAt.has(place)) firstAt.set(place, cell);
    return firstAt.get(place) ?? cell;
  });
}
