/** @file The sides of a threshold, by name and by colour. */

/** @import { LevelSet, Side } from "../api/types.js" */
/** @import { Surface } from "../map/surface.js" */

import { COLOURS, hatched } from "../map/layer.js";
import { formatExact, withUnit } from "../ui/format.js";

const { orange, rust, blue, slate, grey } = COLOURS;

/** @type {Record<Side, string[]>} The colour of each side of the edges, from the lowest. Warm is the target. */
const SIDE_COLOURS = {
  above: [blue, orange],
  below: [orange, blue],
  between: [blue, orange, slate],
  outside: [orange, blue, rust],
};

/**
 * Each side of the edges, from the lowest.
 * @param {number[]} edges
 * @param {Side} side
 * @param {LevelSet["unit"]} unit
 */
export function sidesOf(edges, side, unit) {
  const [low, high] = edges.map(formatExact);
  const names = high
    ? [`below ${low}`, `${low} to ${high}`, `above ${high}`]
    : [`below ${low}`, `above ${low}`];
  return names.map((name, index) => ({
    name: withUnit(name, unit),
    colour: SIDE_COLOURS[side][index],
    isTarget: [orange, rust].includes(SIDE_COLOURS[side][index]),
  }));
}

/**
 * Each side as decided, then each as a guess, then no guess.
 * @param {ReturnType<typeof sidesOf>} sides
 */
export function classesOf(sides) {
  return [
    ...sides.map(({ name, colour, isTarget }) => ({
      fill: { colour },
      meaning: isTarget ? `${name} (target)` : name,
    })),
    ...sides.map(({ name, colour }) => ({
      fill: hatched(colour),
      meaning: `undecided, likely ${name}`,
    })),
    { fill: hatched(grey), meaning: "undecided" },
  ];
}

/**
 * A reading has the colour of its own side, so one that the map contradicts stands out.
 * @param {ReturnType<typeof sidesOf>} sides
 * @param {number[]} edges
 * @returns {Surface["readingKinds"]}
 */
export function readingKindsOf(sides, edges) {
  const isOnEdge = (/** @type {number} */ value) => edges.includes(value);
  return [
    ...sides.map(({ name, colour }, index) => ({
      meaning: `measured ${name}`,
      colour,
      holds: (/** @type {number} */ value) =>
        !isOnEdge(value) && d3.bisectLeft(edges, value) === index,
    })),
    { meaning: "measured on the threshold", holds: isOnEdge },
  ];
}
