/** @file The sides of a threshold, by name and by colour, and which of them a reading lies on. */

/** @import { Outcome, Reading, Result, Side } from "../api/types.js" */
/** @import { Form } from "../campaign/reading.js" */
/** @import { SymbolKind } from "../chart/marks.js" */
/** @import { Surface } from "../map/surface.js" */

import { isTrial, trialWords } from "../campaign/outcomes.js";
import { partsOf, readingOf } from "../campaign/reading.js";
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

/** @type {Record<Form, { symbol: SymbolKind, meaning: (side?: string) => string }>} */
const FORMS = {
  number: { symbol: "reading", meaning: (side) => `measured ${side ?? "on the threshold"}` },
  under: { symbol: "under", meaning: (side) => `under a limit, ${limitWords(side)}` },
  over: { symbol: "over", meaning: (side) => `over a limit, ${limitWords(side)}` },
  pass: { symbol: "reading", meaning: () => "measured a pass" },
  fail: { symbol: "fail", meaning: () => "measured a fail" },
};

/** @typedef {{ name: string, colour: string, isTarget: boolean }} NamedSide */

/** @param {string} [side] */
function limitWords(side) {
  return side ? `so ${side}` : "on either side";
}

/**
 * Each side of one outcome's edges, from the lowest. Several outcomes all hold, or do not.
 * @param {Outcome[]} outcomes
 * @returns {NamedSide[]}
 */
export function sidesOf(outcomes) {
  const [names, side] =
    outcomes.length > 1
      ? [["not all hold", "all hold"], /** @type {Side} */ ("above")]
      : [sideNames(outcomes[0]), outcomes[0].side];
  return names.map((name, index) => ({
    name,
    colour: SIDE_COLOURS[side][index],
    isTarget: isTargetSide(side, index),
  }));
}

/**
 * @param {Side} side
 * @param {number} index
 */
function isTargetSide(side, index) {
  return [orange, rust].includes(SIDE_COLOURS[side][index]);
}

/** @param {Outcome} outcome */
function sideNames(outcome) {
  if (isTrial(outcome)) return [false, true].map((isOver) => trialWords(outcome, isOver));
  const [low, high] = [outcome.threshold].flat().map(formatExact);
  const names = high
    ? [`below ${low}`, `${low} to ${high}`, `above ${high}`]
    : [`below ${low}`, `above ${low}`];
  return names.map((name) => withUnit(name, outcome.unit));
}

/**
 * Each side as decided, then each as a guess, then no guess.
 * @param {NamedSide[]} sides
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
 * Which of `sidesOf(outcomes)` a result lies on, if it says.
 * @param {Outcome[]} outcomes
 * @param {Result} result
 */
export function sideOfResult(outcomes, result) {
  const sides = outcomes.map((outcome) => sideOfReading(outcome, readingOf(result, outcome)));
  if (outcomes.length === 1) return sides[0];
  // One that fails settles it, whatever is missing.
  if (sides.some((side, at) => side !== undefined && !isTargetSide(outcomes[at].side, side)))
    return 0;
  return sides.includes(undefined) ? undefined : 1;
}

/**
 * There is none for a number on an edge, or a limit that leaves several open.
 * @param {Outcome} outcome
 * @param {Reading | undefined} reading
 */
function sideOfReading({ threshold }, reading) {
  if (reading === undefined) return undefined;
  const edges = [threshold].flat();
  const { form, number } = partsOf(reading);
  if (form === "under") return number <= edges[0] ? 0 : undefined;
  if (form === "over") return number >= edges[edges.length - 1] ? edges.length : undefined;
  return edges.includes(number) ? undefined : d3.bisectLeft(edges, number);
}

/**
 * A reading has the shape of its form and the colour of its own side, so one that the map
 * contradicts stands out.
 * @param {Outcome[]} outcomes
 * @returns {Surface["readingKinds"]}
 */
export function readingKindsOf(outcomes) {
  const sides = [...sidesOf(outcomes).entries(), /** @type {const} */ ([undefined, undefined])];
  if (outcomes.length > 1) {
    return sides.map(([index, side]) => ({
      meaning: `measured: ${side?.name ?? "not settled"}`,
      colour: side?.colour,
      holds: (result) => sideOfResult(outcomes, result) === index,
    }));
  }
  return d3.cross(Object.entries(FORMS), sides, ([form, { symbol, meaning }], [index, side]) => ({
    meaning: meaning(side?.name),
    colour: side?.colour,
    symbol,
    holds: (/** @type {Result} */ result) => {
      const reading = readingOf(result, outcomes[0]);
      if (reading === undefined || partsOf(reading).form !== form) return false;
      return sideOfReading(outcomes[0], reading) === index;
    },
  }));
}
