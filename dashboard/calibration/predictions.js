/** @file What the calibrated simulator predicts for an experiment, over what was measured. */

/** @import { Prediction } from "../api/types.js" */
/** @import { Pair, Span } from "../chart/marks.js" */

import { framed, gridLines, makeFrame } from "../chart/frame.js";
import { areaEntry, legend, lineEntry, symbolEntry } from "../chart/legend.js";
import { band, line, symbols, whiskers } from "../chart/marks.js";
import { extentOf } from "../chart/scale.js";
import { html, svg } from "../ui/screen.js";

/** The plots of all the experiments share about this height. */
const HEIGHTS = { shared: 420, least: 160 };
/** Half of a 95% band, in standard deviations. */
const HALF_BAND = 1.96;

/**
 * @param {number} width
 * @param {string} name The experiment's.
 * @param {Prediction} prediction
 * @param {number} count How many experiments are shown.
 */
export function drawPrediction(width, name, { observed, mean, lower, upper, noise_sd }, count) {
  /** @type {Span[]} */
  const sure = mean.map((_, index) => [index + 1, lower[index], upper[index]]);
  /** @type {Span[]} */
  const noisy = mean.map((centre, index) => {
    const reach = (/** @type {number[]} */ end) =>
      Math.hypot(end[index] - centre, HALF_BAND * (noise_sd[index] ?? 0));
    return [index + 1, centre - reach(lower), centre + reach(upper)];
  });
  /** @type {Pair[]} */
  const measured = observed.flatMap((value, index) => (value === null ? [] : [[index + 1, value]]));
  const hasNoise = noise_sd.some((sd) => sd !== null);
  const heights = [...measured.map(([, value]) => value), ...noisy.flatMap(([, ...ends]) => ends)];
  const frame = makeFrame(
    { name: "Output number", extent: [0.5, mean.length + 0.5], isWhole: true },
    { name, extent: extentOf(heights, { spare: 0.04 }) },
    { width, height: Math.max(HEIGHTS.least, Math.min(0.75 * width, HEIGHTS.shared / count)) },
  );
  /** @type {(values: number[]) => Pair[]} */
  const numbered = (values) => values.map((value, index) => [index + 1, value]);
  const estimate =
    mean.length > 1
      ? [
          band(frame, noisy),
          band(frame, sure, "band inner"),
          line(frame, numbered(mean), "line thin"),
        ]
      : [whiskers(frame, noisy), whiskers(frame, sure), symbols(frame, numbered(mean), "dot")];
  const marks = svg`${gridLines(frame)}${estimate}${symbols(frame, measured, "reading")}`;
  return html`
    ${framed(frame, `Predictions for ${name}${measured.length > 0 ? ", over its data" : ""}`, marks)}
    ${legend([
      measured.length > 0 ? symbolEntry("reading", "measured") : "",
      lineEntry("line thin", "predicted"),
      areaEntry("band inner", "95% band"),
      hasNoise ? areaEntry("band", "with measurement noise") : "",
    ])}`;
}
