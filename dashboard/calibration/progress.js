/** @file How near the simulator has come to the data, run by run. */

/** @import { Observation } from "../api/types.js" */
/** @import { Pair } from "../chart/marks.js" */

import { framed, gridLines, makeFrame } from "../chart/frame.js";
import { legend, lineEntry, symbolEntry } from "../chart/legend.js";
import { line, symbols } from "../chart/marks.js";
import { extentOf } from "../chart/scale.js";
import { html, svg } from "../ui/screen.js";

const HEIGHT = 190;

/**
 * @param {number} width
 * @param {Observation[]} observations
 */
export function drawDiscrepancies(width, observations) {
  const values = observations
    .filter(({ retracted }) => !retracted)
    .map(({ value }) => Number(value));
  // Discrepancies span many decades, but a perfect run has no place on a log scale.
  const isLog = values.every((value) => value > 0);
  const frame = makeFrame(
    { name: "Runs", extent: [0.5, Math.max(5, values.length) + 0.5], isWhole: true },
    { name: "Discrepancy", extent: extentOf(values, { spare: 0.06, isLog }), isLog },
    { width, height: HEIGHT },
  );
  /** @type {Pair[]} */
  const runs = values.map((value, index) => [index + 1, value]);
  /** @type {Pair[]} */
  const steps = [];
  for (const [run, value] of runs) {
    const best = steps.at(-1)?.[1] ?? value;
    steps.push([run, best], [run, Math.min(best, value)]);
  }
  const marks = svg`${gridLines(frame)}${line(frame, steps)}${symbols(frame, runs, "reading")}`;
  return html`
    ${framed(frame, "Best discrepancy against runs", marks)}
    ${legend([lineEntry("line", "best so far"), symbolEntry("reading", "each run")])}`;
}
