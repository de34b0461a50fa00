/** @file What the map of a level set campaign says of its cells, in colours and in words. */

/** @import { LevelSet, LevelSetMap, Side } from "../api/types.js" */
/** @import { Surface } from "../map/surface.js" */

import { COLOURS, classLayer, hatched, rampLayer } from "../map/layer.js";
import { formatExact, formatNumber, formatRange, formatShare, formatSpread } from "../ui/format.js";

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
  { threshold, side, beta, value_scale, priors, observation_count },
  map,
) {
  const { mean, sd, probability, lower, upper, prior } = map;
  const edges = [threshold].flat();
  const isLog = value_scale === "log";
  const classes = classesOf(edges, side);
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
    values: mean,
    isLog,
    isMeasured: true,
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
      Mean: () => rampLayer(mean, d3.interpolateViridis, { name: "Estimate", isLog }),
      Uncertainty: () => rampLayer(sd, d3.interpolateCividis, { name: "Standard deviation" }),
      ...(prior && {
        Prior: () => rampLayer(prior, d3.interpolateViridis, { name: "Prior", isLog }),
      }),
    },
    describe: (cell) => [
      ["Class", classes[classOf(cell)].meaning],
      // On a log scale the doubt is lopsided, and a ± would reach below zero.
      [
        "Estimate",
        isLog && lower && upper
          ? `${formatNumber(mean[cell], 3)} (${formatRange([lower[cell], upper[cell]])})`
          : formatSpread(mean[cell], sd[cell]),
      ],
      ["In the target", formatShare(probability[cell])],
      ...(prior ? [/** @type {[string, string]} */ (["Prior", formatNumber(prior[cell])])] : []),
    ],
  };
}

/**
 * Each side of the edges as decided, then each as a guess, then no guess.
 * @param {number[]} edges
 * @param {Side} side
 */
function classesOf(edges, side) {
  const [low, high] = edges.map(formatExact);
  const names = high
    ? [`below ${low}`, `${low} to ${high}`, `above ${high}`]
    : [`below ${low}`, `above ${low}`];
  const colours = SIDE_COLOURS[side];
  return [
    ...names.map((name, index) => ({
      fill: { colour: colours[index] },
      meaning: [orange, rust].includes(colours[index]) ? `${name} (target)` : name,
    })),
    ...names.map((name, index) => ({
      fill: hatched(colours[index]),
      meaning: `undecided, likely ${name}`,
    })),
    { fill: hatched(grey), meaning: "undecided" },
  ];
}
