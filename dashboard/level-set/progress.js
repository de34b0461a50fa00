/** @file Curves of how the answer has settled as the map was measured. */

/** @import { Progress } from "../api/types.js" */
/** @import { Pair, Span } from "../chart/marks.js" */

import { framed, gridLines, makeFrame, rule } from "../chart/frame.js";
import { areaEntry, legend, lineEntry } from "../chart/legend.js";
import { band, line, symbols } from "../chart/marks.js";
import { shareDimension } from "../chart/scale.js";
import { html, svg } from "../ui/screen.js";

const HEIGHT = 170;

/**
 * @param {number} width
 * @param {Progress[]} fits In the order that they were made.
 * @param {number | undefined} limit The requirement's.
 */
export function drawProgress(width, fits, limit) {
  const steps = standing(fits).filter(({ observation_count }) => observation_count > 0);
  /** @type {Pair[]} */
  const shares = steps.map(({ observation_count, summary }) => [
    observation_count,
    summary.target_share,
  ]);
  // The fits that an earlier release stored have neither of these.
  /** @type {Span[]} */
  const ranges = steps.flatMap(({ observation_count, summary: { target_share_interval } }) =>
    target_share_interval ? [[observation_count, ...target_share_interval]] : [],
  );
  /** @type {Pair[]} */
  const wrong = steps.flatMap(({ observation_count, summary: { wrong_share } }) =>
    wrong_share == null ? [] : [[observation_count, wrong_share]],
  );
  const heights = [...shares, ...ranges, ...wrong].flatMap(([, ...up]) => up);
  const frame = makeFrame(
    { name: "Measurements", extent: [0, Math.max(5, shares.at(-1)?.[0] ?? 0)], isWhole: true },
    shareDimension([...heights, limit]),
    { width, height: HEIGHT },
  );
  const marks = svg`
    ${gridLines(frame)}${band(frame, ranges)}${limit === undefined ? "" : rule(frame, limit)}
    ${line(frame, wrong, "line second")}${line(frame, shares)}${symbols(frame, shares.slice(-1), "dot")}`;
  return html`
    ${framed(frame, "Share in the target, and share that may be wrong, against measurements", marks)}
    ${legend([
      lineEntry("line", "share in the target"),
      areaEntry("band", "its likely range"),
      lineEntry("line second", "may be wrong"),
      limit === undefined ? "" : lineEntry("rule", "requirement"),
    ])}`;
}

/**
 * Leaves out the fits that a correction or a retraction has since replaced.
 * @param {Progress[]} fits
 */
function standing(fits) {
  let fewest = Number.POSITIVE_INFINITY;
  const kept = fits.toReversed().filter(({ observation_count }) => {
    const stands = observation_count < fewest;
    if (stands) fewest = observation_count;
    return stands;
  });
  return kept.reverse();
}
