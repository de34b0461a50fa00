/** @file What the map of a level set campaign says of its cells, in colours and in words. */

/** @import { LevelSet, LevelSetMap, Side } from "../api/types.js" */
/** @import { Surface } from "../map/surface.js" */

import { COLOURS, classLayer, hatched, rampLayer } from "../map/layer.js";
import {
  formatExact,
  formatNumber,
  formatRange,
  formatSpread,
  titled,
  withUnit,
} from "../ui/format.js";
import { formatShare } from "../ui/share.js";

const { orange, rust, blue, slate, grey, mist } = COLOURS;

/** @type {Record<Side, string[]>} The colour of each side of the edges, from the lowest. Warm is the target. */
const SIDE_COLOURS = {
  above: [blue, orange],
  below: [orange, blue],
  between: [blue, orange, slate],
  outside: [orange, blue, rust],
};

/** The columns that `levelSetSurface` reads. */
export const FIELDS = "points,mean,sd,probability,class,lower,upper,prior";

/**
 * @param {LevelSet} campaign
 * @param {LevelSetMap} map
 * @returns {Surface}
 */
export function levelSetSurface(
  { threshold, side, beta, value_scale, priors, observation_count, unit, summary },
  map,
) {
  const { mean, sd, probability, lower, upper, prior } = map;
  const edges = [threshold].flat();
  const isLog = value_scale === "log";
  const sides = sidesOf(edges, side, unit);
  const classes = classesOf(sides);
  // With nothing to go by, the flat mean is no guess at all.
  const knowsNothing = priors.length === 0 && observation_count === 0;
  const classOf = (/** @type {number} */ cell) => {
    if (knowsNothing) return classes.length - 1;
    const guess = d3.bisectLeft(edges, mean[cell]);
    return map.class[cell] === "undecided" ? edges.length + 1 + guess : guess;
  };
  const likelihood = d3.piecewise(d3.interpolateRgb, [blue, mist, orange]);
  return {
    cells: map,
    name: "Estimate",
    unit,
    values: mean,
    isLog,
    isMeasured: true,
    readingKinds: readingKindsOf(sides, edges),
    gap: observation_count > 0 ? summary?.hidden_spot : undefined,
    mayBeSpatial: true,
    edges,
    edgeName: "boundary",
    prior,
    rank: (cell) => probability[cell],
    band: (cell) => [
      lower?.[cell] ?? mean[cell] - beta * sd[cell],
      upper?.[cell] ?? mean[cell] + beta * sd[cell],
    ],
    layers: {
      Class: () =>
        classLayer(
          classes,
          new Uint8Array(mean.length).map((_, cell) => classOf(cell)),
        ),
      Probability: () =>
        rampLayer(probability, likelihood, {
          name: "In the target",
          extent: [0, 1],
          label: formatShare,
        }),
      Mean: () => rampLayer(mean, d3.interpolateViridis, { name: titled("Estimate", unit), isLog }),
      Uncertainty: () =>
        rampLayer(sd, d3.interpolateCividis, { name: titled("Standard deviation", unit) }),
      ...(prior && {
        Prior: () =>
          rampLayer(prior, d3.interpolateViridis, { name: titled("Prior", unit), isLog }),
      }),
    },
    describe: (cell) => [
      ["Class", classes[classOf(cell)].meaning],
      // On a log scale the doubt is lopsided, and a ± would reach below zero.
      [
        "Estimate",
        isLog && lower && upper
          ? `${withUnit(formatNumber(mean[cell], 3), unit)} (${formatRange([lower[cell], upper[cell]])})`
          : withUnit(formatSpread(mean[cell], sd[cell]), unit),
      ],
      ["In the target", formatShare(probability[cell])],
      ...(prior
        ? [/** @type {[string, string]} */ (["Prior", withUnit(formatNumber(prior[cell]), unit)])]
        : []),
    ],
  };
}

/**
 * Each side of the edges, from the lowest.
 * @param {number[]} edges
 * @param {Side} side
 * @param {LevelSet["unit"]} unit
 */
function sidesOf(edges, side, unit) {
  const [low, high] = edges.map(formatExact);
  const names = high
    ? [`below ${low}`, `${low} to ${high}`, `above ${high}`]
    : [`below ${low}`, `above ${low}`];
  return names.map((name, index) => ({
    name: withUnit(name, unit),
    colour: SIDE_COLOURS[side][index],
  }));
}

/**
 * Each side as decided, then each as a guess, then no guess.
 * @param {ReturnType<typeof sidesOf>} sides
 */
function classesOf(sides) {
  return [
    ...sides.map(({ name, colour }) => ({
      fill: { colour },
      meaning: [orange, rust].includes(colour) ? `${name} (target)` : name,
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
function readingKindsOf(sides, edges) {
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
