/** @file Marks the widest gap between readings, where a feature could still hide. */

/** @import { HiddenSpot } from "../api/types.js" */
/** @import { Frame } from "../chart/frame.js" */
/** @import { Spread } from "./layout.js" */
/** @import { Scene } from "./surface.js" */

import { areaEntry, lineEntry } from "../chart/legend.js";
import { svg } from "../ui/screen.js";
import { liesOn } from "./section.js";

const CORNERS = 240;
const MEANING = "widest gap";

/** @typedef {{ middle: number, reach: number }} Stretch Along one axis, in pixels. */
/** @typedef {{ mark?: unknown, entry?: unknown }} Drawn */

/**
 * An ellipse, drawn only where it runs over the map.
 * @param {Scene} scene
 * @param {Frame} frame
 * @param {(left: number, top: number) => boolean} isOnMap
 * @returns {Drawn}
 */
export function gapOnPlane(scene, { x, y }, isOnMap) {
  const gap = gapOn(scene);
  if (!gap) return {};
  const [across, up] = scene.layout.spreads;
  const outline = d3.line().defined(([left, top]) => isOnMap(left, top));
  const path = d3
    .cross(stretches(gap, across, x), stretches(gap, up, y), ellipse)
    .map((corners) => outline(corners) ?? "")
    .join("");
  if (!path) return {};
  return {
    mark: svg`<path class="gap halo" d=${path} /><path class="gap" d=${path} />`,
    entry: lineEntry("gap", MEANING),
  };
}

/**
 * A shaded stretch behind a curve.
 * @param {Scene} scene
 * @param {Frame} frame
 * @returns {Drawn}
 */
export function gapOnProfile(scene, { x, plot }) {
  const gap = gapOn(scene);
  if (!gap) return {};
  const boxes = stretches(gap, scene.layout.spreads[0], x).map(({ middle, reach }) => {
    const from = Math.max(middle - reach, plot.left);
    const to = Math.min(middle + reach, plot.left + plot.width);
    return from < to ? `M${from},${plot.top}H${to}v${plot.height}H${from}z` : "";
  });
  return {
    mark: svg`<path class="gap-shade" d=${boxes.join("")} />`,
    entry: areaEntry("gap-shade", MEANING),
  };
}

/**
 * A slice shows the gap only if it holds its centre.
 * @param {Scene} scene
 */
function gapOn({ surface: { gap }, section }) {
  return gap && gap.radius > 0 && liesOn(section, gap.center) ? gap : undefined;
}

/**
 * On an axis whose ends meet, the gap comes round again on each side.
 * @param {HiddenSpot} gap
 * @param {Spread} spread
 * @param {Frame["x"]} scale
 * @returns {Stretch[]}
 */
function stretches({ center, radius_by_axis }, { axis, isCategory, toNumber }, { place }) {
  const at = toNumber(center[axis.name]);
  const half = isCategory ? 0.5 : radius_by_axis[axis.name];
  // On a log scale the ends lie 2 × half apart, and `at` is their geometric mean.
  const end = half + (axis.scale === "log" ? Math.hypot(half, at) : at);
  const reach = Math.abs(place(end) - place(at));
  const shifts = axis.period ? [-axis.period, 0, axis.period] : [0];
  return shifts.map((shift) => ({ middle: place(at + shift), reach }));
}

/**
 * @param {Stretch} across
 * @param {Stretch} up
 * @returns {[left: number, top: number][]}
 */
function ellipse(across, up) {
  return d3.range(CORNERS + 1).map((corner) => {
    const angle = (2 * Math.PI * corner) / CORNERS;
    return [across.middle + across.reach * Math.cos(angle), up.middle + up.reach * Math.sin(angle)];
  });
}
