/** @file The map of the parameters that the data rule out. */

/** @import { Axis, Posterior, RuledOutMap } from "../api/types.js" */
/** @import { Guide } from "../map/section.js" */
/** @import { Surface } from "../map/surface.js" */

import { formatResult } from "../campaign/reading.js";
import { COLOURS, classLayer, hatched, rampLayer } from "../map/layer.js";
import { formatNumber } from "../ui/format.js";

const CLASSES = [
  { name: "below", fill: { colour: COLOURS.orange }, meaning: "not ruled out" },
  { name: "above", fill: { colour: COLOURS.blue }, meaning: "ruled out" },
  { name: "undecided", fill: hatched(COLOURS.grey), meaning: "too few runs to tell" },
];
const SLICES = 10;

/**
 * @param {RuledOutMap} map
 * @returns {Surface}
 */
export function ruledOutSurface(map) {
  const { mean: implausibility, cutoff } = map;
  const classes = Uint8Array.from(map.class, (own) =>
    CLASSES.findIndex(({ name }) => name === own),
  );
  const name = "Implausibility";
  return {
    cells: map,
    name,
    values: implausibility,
    isLog: false,
    quote: formatResult,
    readingKinds: [{ meaning: "measured", holds: () => true }],
    mayBeSpatial: false,
    edges: [cutoff],
    edgeName: `cutoff of ${formatNumber(cutoff)}`,
    rank: (cell) => -implausibility[cell],
    layers: {
      Class: () => classLayer(CLASSES, classes),
      Implausibility: () =>
        rampLayer(implausibility, (share) => d3.interpolateViridis(1 - share), { name }),
    },
    describe: (cell) => [
      ["Class", CLASSES[classes[cell]].meaning],
      [name, formatNumber(implausibility[cell], 3)],
    ],
  };
}

/**
 * Offers slices through the posterior, and holds nothing at first: a slice misses most of it.
 * @param {Posterior} posterior
 * @returns {Guide}
 */
export function guideThrough({ parameters }) {
  return {
    stops: (/** @type {Axis} */ { name, values }) =>
      values ?? d3.ticks(parameters[name].interval[0], parameters[name].interval[1], SLICES),
    holds: () => new Map(),
  };
}
