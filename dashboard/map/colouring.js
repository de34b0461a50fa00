/** @file The layer that a scene is painted in. */

/** @import { Scene } from "./surface.js" */

import { remembered } from "./remembered.js";
import { frontmost } from "./stacks.js";

/** A scene's layer of some name. It suits any width, so it can be made ahead of the drawing. */
export const layerOf = remembered(makeLayer);

/**
 * @param {Scene} scene
 * @param {string} name
 */
function makeLayer({ surface, layout, axes }, name) {
  const layer = surface.layers[name]();
  const hasDepth = layout.spreads.length === 2 && axes.length > 2;
  return hasDepth ? frontmost(layer, layout, surface.rank) : layer;
}
