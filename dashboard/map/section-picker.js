/** @file Lets the user choose the axes to draw, and where to hold the others. */

/** @import { Axis, Coordinate } from "../api/types.js" */
/** @import { Guide, Section } from "./section.js" */

import { formatCoordinate } from "../campaign/points.js";
import { picker } from "../ui/form.js";
import { titled } from "../ui/format.js";
import { html, repeat } from "../ui/screen.js";

/** The choice that holds an axis nowhere. */
const ANY = "any";

/** The user's choice of a section, by axis name. Where none was made, a guide decides. */
export class SectionPicker {
  /** @type {string[]} */
  #drawn = [];
  /** @type {Map<string, Coordinate | undefined>} */
  #held = new Map();

  /**
   * @param {Axis[]} axes
   * @param {Guide} guide
   * @returns {Section}
   */
  section(axes, guide) {
    const chosen = this.#drawn.flatMap((name) => axes.filter((axis) => axis.name === name));
    const drawn = chosen.length === 2 ? chosen : axes.slice(0, 2);
    const usual = guide.holds(drawn.map(({ name }) => name));
    const held = new Map();
    for (const axis of axes.filter((axis) => !drawn.includes(axis))) {
      const at = (this.#held.has(axis.name) ? this.#held : usual).get(axis.name);
      if (at !== undefined) held.set(axis, at);
    }
    return { drawn, held };
  }

  /**
   * @param {Axis[]} axes
   * @param {Guide} guide
   */
  view(axes, guide) {
    const { drawn, held } = this.section(axes, guide);
    const names = drawn.map(({ name }) => name);
    /** @type {[string, string][]} */
    const options = axes.map(({ name }) => [name, name]);
    const axisPickers = ["Across", "Up"].map((label, side) => {
      const onChoose = (/** @type {string} */ name) => {
        this.#drawn = names.includes(name) ? names.toReversed() : names.with(side, name);
      };
      return picker(label, options, { chosen: names[side], onChoose });
    });
    const slicePickers = repeat(
      axes.filter((axis) => !drawn.includes(axis)),
      ({ name }) => name,
      (axis) => this.#slicePicker(axis, guide.stops(axis), held.get(axis)),
    );
    return html`<div class="pickers">${axisPickers}${slicePickers}</div>`;
  }

  /**
   * @param {Axis} axis
   * @param {Coordinate[]} offered
   * @param {Coordinate | undefined} at
   */
  #slicePicker(axis, offered, at) {
    const { name } = axis;
    const stops = at === undefined || offered.includes(at) ? offered : d3.sort([...offered, at]);
    /** @type {[string, string][]} */
    const options = stops.map((stop, index) => [String(index), formatCoordinate(stop, axis)]);
    return picker(`At ${titled(name, axis.unit)}`, [[ANY, ANY], ...options], {
      chosen: at === undefined ? ANY : String(stops.indexOf(at)),
      onChoose: (index) => this.#held.set(name, index === ANY ? undefined : stops[Number(index)]),
    });
  }
}
