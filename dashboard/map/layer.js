/**
 * @file Ways to colour cells. The hues stay apart for colour-blind readers: Okabe and Ito's orange
 * and blue for classes, as in the server's pictures, and viridis or cividis for numbers.
 */

/** @import { Column } from "../api/types.js" */
/** @import { Dimension } from "../chart/scale.js" */

import { entry } from "../chart/legend.js";
import { extentOf, makeScale } from "../chart/scale.js";
import { html, svg } from "../ui/screen.js";

const theme = getComputedStyle(document.documentElement);
const [orange, rust, blue, slate, grey, mist, outcomes] = [
  "--orange",
  "--rust",
  "--blue",
  "--slate",
  "--grey",
  "--mist",
  "--outcomes",
].map((name) => theme.getPropertyValue(name));

export const COLOURS = { orange, rust, blue, slate, grey, mist };
export const OUTCOME_COLOURS = outcomes.split(/\s+/);

const RAMP_STEPS = 128;
const RAMP_WIDTH = 240;

/** @typedef {{ colour: string, stripe?: string }} Fill */

/**
 * @typedef {object} Layer
 * @property {Fill[]} fills
 * @property {Uint8Array} fillOf For each cell, the index of its fill.
 * @property {unknown} key The legend's entries.
 */

/**
 * Faint and striped, for a guess. The page shows through, so it suits either theme.
 * @param {string} colour
 * @returns {Fill}
 */
export function hatched(colour) {
  return { colour: tint(colour, 0.28, 0.34), stripe: tint(colour, 0.48, 0.68) };
}

/**
 * On white it shows as a `share` of the colour. The rest of its opacity is white, which lifts a
 * dark colour off a dark page.
 * @param {string} colour
 * @param {number} share
 * @param {number} opacity
 */
function tint(colour, share, opacity) {
  const paler = d3.interpolateRgb("white", colour)(share / opacity);
  return d3.rgb(paler).copy({ opacity }).formatRgb();
}

/**
 * @param {{ fill: Fill, meaning: string }[]} classes
 * @param {Uint8Array} fillOf
 * @returns {Layer}
 */
export function classLayer(classes, fillOf) {
  const shown = classes.filter(({ fill }, index) => !fill.stripe || fillOf.includes(index));
  const key = shown.map(({ fill, meaning }) => {
    const sample = svg`
      <rect x="1" y="1" width="16" height="16" rx="3" fill=${fill.colour} />
      <path d="M2,10l8,-8M7,16l9,-9" stroke=${fill.stripe ?? "none"} stroke-width="2" />`;
    return entry(sample, meaning);
  });
  return { fills: classes.map(({ fill }) => fill), fillOf, key };
}

/**
 * @param {Column} values
 * @param {(share: number) => string} ramp
 * @param {Omit<Dimension, "extent"> & Partial<Dimension>} meaning By default the ramp spans the values.
 * @returns {Layer}
 */
export function rampLayer(values, ramp, meaning) {
  const extent = meaning.extent ?? extentOf(values);
  const { place, ticks } = makeScale({ ...meaning, extent }, [0, RAMP_WIDTH], 75);
  const fills = d3.quantize(ramp, RAMP_STEPS).map((colour) => ({ colour }));
  const stepWidth = RAMP_WIDTH / RAMP_STEPS;
  const fillOf = new Uint8Array(values.length).map((_, cell) =>
    Math.max(0, Math.min(RAMP_STEPS - 1, place(values[cell]) / stepWidth)),
  );
  const steps = fills.map(
    ({ colour }, step) =>
      svg`<rect x=${step * stepWidth} width=${stepWidth + 1} height="10" fill=${colour} />`,
  );
  const labels = ticks.map(
    ({ at, label }) => svg`<text x=${at} y="24" text-anchor="middle">${label}</text>`,
  );
  const key = html`
    <li class="ramp">
      ${meaning.name}<svg width=${RAMP_WIDTH} height="28" aria-hidden="true">${steps}${labels}</svg>
    </li>`;
  return { fills, fillOf, key };
}
