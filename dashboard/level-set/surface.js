/** @file What the map of a level set campaign says of its cells, in colours and in words. */

/** @import { Column, Estimates, LevelSet, LevelSetMap, Outcome } from "../api/types.js" */
/** @import { Surface } from "../map/surface.js" */
/** @import { NamedSide } from "./sides.js" */

import { isTrial, outcomesOf } from "../campaign/outcomes.js";
import { formatResult, partsOf, readingOf } from "../campaign/reading.js";
import { COLOURS, classLayer, OUTCOME_COLOURS, rampLayer } from "../map/layer.js";
import { formatNumber, formatRange, formatSpread, titled, withUnit } from "../ui/format.js";
import { formatShare } from "../ui/share.js";
import { classesOf, readingKindsOf, sideOfResult, sidesOf } from "./sides.js";

const { orange, blue, mist } = COLOURS;
/** @type {Pick<Surface, "isLog" | "extent" | "label">} */
const CHANCES = { isLog: false, extent: [0, 1], label: formatShare };
const likelihood = d3.piecewise(d3.interpolateRgb, [blue, mist, orange]);

/** The columns that `levelSetSurface` reads. */
export const FIELDS = "points,mean,sd,probability,class,lower,upper,prior,limiting";

/** @typedef {Omit<Surface, "cells" | "readingKinds" | "quote" | "mayBeSpatial" | "edgeName" | "rank">} Particulars */
/** @typedef {[label: string, text: string]} Line */

/**
 * @param {LevelSet} campaign
 * @param {LevelSetMap} map
 * @param {string} [name] Of several outcomes, the one to show by itself.
 * @returns {Surface}
 */
export function levelSetSurface(campaign, map, name) {
  const all = outcomesOf(campaign);
  const chosen = all.length > 1 ? all.find((outcome) => outcome.name === name) : undefined;
  const outcomes = chosen ? [chosen] : all;
  const own = chosen ? estimatesOf(map, chosen) : map;
  return {
    cells: map,
    outcome: chosen?.name,
    readingKinds: readingKindsOf(outcomes),
    quote: (result) => formatResult(result, all),
    gap: campaign.observation_count > 0 ? campaign.summary?.hidden_spot : undefined,
    mayBeSpatial: true,
    edgeName: "boundary",
    rank: (cell) => own.probability[cell],
    ...(outcomes.length > 1
      ? ofSeveral(campaign, outcomes, map)
      : ofOne(campaign, outcomes[0], /** @type {Estimates} */ (own))),
  };
}

/**
 * @param {LevelSetMap} map
 * @param {Outcome} outcome One of several.
 */
function estimatesOf({ outcomes = {} }, { name = "" }) {
  if (!Object.hasOwn(outcomes, name)) throw new Error(`The last fit has no outcome ${name}.`);
  return outcomes[name];
}

/**
 * @param {LevelSet} campaign
 * @param {Outcome} outcome
 * @param {Estimates} estimates
 * @returns {Particulars}
 */
function ofOne(campaign, outcome, estimates) {
  const { mean, sd, probability, lower, upper, prior } = estimates;
  const [edges, isChance] = [[outcome.threshold].flat(), isTrial(outcome)];
  const [unit, isLog] = [isChance ? undefined : outcome.unit, outcome.value_scale === "log"];
  const name = isChance ? "Chance of a pass" : "Estimate";
  // An unsure chance averages towards a half, whichever side of the threshold is likelier.
  const guess = isChance
    ? (/** @type {number} */ cell) => Number(probability[cell] > 0.5 === (outcome.side === "above"))
    : (/** @type {number} */ cell) => d3.bisectLeft(edges, mean[cell]);
  const classes = classing(campaign, sidesOf([outcome]), estimates, guess);
  const scale = isChance ? CHANCES : { isLog };
  return {
    name,
    unit,
    values: mean,
    ...scale,
    edges,
    divide: isChance ? evenOdds(probability) : undefined,
    heightOf: (result) => partsOf(readingOf(result, outcome) ?? Number.NaN).number,
    prior: isChance ? undefined : prior,
    band: (cell) => [
      lower?.[cell] ?? mean[cell] - campaign.beta * sd[cell],
      upper?.[cell] ?? mean[cell] + campaign.beta * sd[cell],
    ],
    layers: {
      Class: classes.layer,
      Probability: () => rampLayer(probability, likelihood, { name: "In the target", ...CHANCES }),
      [isChance ? "Chance" : "Mean"]: () =>
        rampLayer(mean, d3.interpolateViridis, { name: titled(name, unit), ...scale }),
      Uncertainty: () =>
        rampLayer(sd, d3.interpolateCividis, { name: titled("Standard deviation", unit) }),
      ...(prior && {
        Prior: () =>
          rampLayer(prior, d3.interpolateViridis, { name: titled("Prior", unit), isLog }),
      }),
    },
    describe: (cell) => [
      ["Class", classes.meaningAt(cell)],
      [name, estimateAt(outcome, estimates, cell)],
      ["In the target", formatShare(probability[cell])],
      ...(prior
        ? [/** @type {Line} */ (["Prior", withUnit(formatNumber(prior[cell]), unit)])]
        : []),
    ],
  };
}

/**
 * @param {LevelSet} campaign
 * @param {Outcome[]} outcomes
 * @param {LevelSetMap} map
 * @returns {Particulars}
 */
function ofSeveral(campaign, outcomes, map) {
  const { probability, limiting = [] } = map;
  const each = outcomes.map((outcome) => estimatesOf(map, outcome));
  const isInside = (/** @type {number} */ cell) => probability[cell] > 0.5;
  const sides = sidesOf(outcomes);
  const classes = classing(campaign, sides, map, (cell) => Number(isInside(cell)));
  const causes = outcomes.map(({ name }, index) => ({
    name: `limited by ${name}`,
    colour: OUTCOME_COLOURS[index],
    isTarget: false,
  }));
  const limits = classing(campaign, [sides[1], ...causes], map, (cell) =>
    isInside(cell) ? 0 : 1 + outcomes.findIndex(({ name }) => name === limiting[cell]),
  );
  const name = "Chance that all hold";
  return {
    name,
    values: probability,
    ...CHANCES,
    edges: [0.5],
    divide: evenOdds(probability),
    heightOf: (result) => sideOfResult(outcomes, result) ?? 0.5,
    layers: {
      Limiting: limits.layer,
      Class: classes.layer,
      Probability: () => rampLayer(probability, likelihood, { name, ...CHANCES }),
    },
    describe: (cell) => [
      ["Class", limits.meaningAt(cell)],
      ["In the target", formatShare(probability[cell])],
      ...outcomes.map(
        (outcome, index) =>
          /** @type {Line} */ ([
            isTrial(outcome) ? `${outcome.name} passes` : outcome.name,
            estimateAt(outcome, each[index], cell),
          ]),
      ),
    ],
  };
}

/**
 * Sorts cells into `sides`, decided or not.
 * @param {LevelSet} campaign
 * @param {NamedSide[]} sides
 * @param {Pick<Estimates, "class">} estimates
 * @param {(cell: number) => number} guess The likeliest side.
 */
function classing({ priors, observation_count }, sides, estimates, guess) {
  const classes = classesOf(sides);
  // With nothing to go by, the flat mean is no guess at all.
  const knowsNothing = priors.length === 0 && observation_count === 0;
  const classOf = (/** @type {number} */ cell) => {
    if (knowsNothing) return classes.length - 1;
    return guess(cell) + (estimates.class[cell] === "undecided" ? sides.length : 0);
  };
  return {
    layer: () =>
      classLayer(
        classes,
        new Uint8Array(estimates.class.length).map((_, cell) => classOf(cell)),
      ),
    meaningAt: (/** @type {number} */ cell) => classes[classOf(cell)].meaning,
  };
}

/**
 * A probability leaps from none to all at an edge, and its log odds rise more evenly.
 * @param {Column} probability
 */
function evenOdds(probability) {
  const { EPSILON } = Number;
  const values = new Float64Array(probability);
  for (let cell = 0; cell < values.length; cell++) {
    values[cell] = Math.log((values[cell] + EPSILON) / (1 - values[cell] + EPSILON));
  }
  return { values, edges: [0] };
}

/**
 * @param {Outcome} outcome
 * @param {Estimates} estimates
 * @param {number} cell
 */
function estimateAt(outcome, { mean, sd, lower, upper }, cell) {
  if (!lower || !upper) return withUnit(formatSpread(mean[cell], sd[cell]), outcome.unit);
  // The doubt of a chance, or on a log scale, is lopsided, and a ± would reach below zero.
  const ends = [lower[cell], upper[cell]];
  return isTrial(outcome)
    ? `${formatShare(mean[cell])} (${[...new Set(ends.map(formatShare))].join(" to ")})`
    : `${withUnit(formatNumber(mean[cell], 3), outcome.unit)} (${formatRange(ends)})`;
}
