/** @file What the map of a level set campaign says of its cells, in colours and in words. */

/** @import { LevelSet, LevelSetMap } from "../api/types.js" */
/** @import { Surface } from "../map/surface.js" */

import { COLOURS, classLayer, rampLayer } from "../map/layer.js";
import { formatNumber, formatRange, formatSpread, titled, withUnit } from "../ui/format.js";
import { formatShare } from "../ui/share.js";
import { classesOf, readingKindsOf, sidesOf } from "./sides.js";

const { orange, blue, mist } = COLOURS;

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
