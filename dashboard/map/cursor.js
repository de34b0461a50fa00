/** @file Shows a cell's values beside it, for the pointer and for the arrow keys. */

import { html, render } from "../ui/screen.js";

/** How far from a scattered cell the pointer may be. */
const REACH = 48;
/** Cells that one key press moves with Shift held. */
const LONG_STRIDE = 10;
const GAP = 14;
/** @type {Record<string, [x: number, y: number] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @typedef {{ x: Float64Array, y: Float64Array }} Spots Where each cell is, in a chart's pixels. */

/**
 * @typedef {object} Targets
 * @property {number} count Of the cells.
 * @property {() => Spots} spots Asked for only once the cursor is used.
 * @property {boolean} isLine Whether only the position across tells cells apart.
 * @property {(left: number, top: number) => number | undefined} [cellAt] The cell whose tile is
 *   there. Without tiles, the nearest spot is taken.
 * @property {(cell: number) => [label: string, text: string][]} describe
 * @property {(cell: number) => number} [rank] Of cells on one spot, the highest is chosen.
 */

class CellCursor extends HTMLElement {
  /** @type {Targets} */
  #targets = {
    count: 0,
    spots: () => ({ x: new Float64Array(), y: new Float64Array() }),
    isLine: false,
    describe: () => [],
  };
  /** @type {number | undefined} */
  #cell;

  constructor() {
    super();
    this.addEventListener("pointermove", (event) => this.#point(event));
    this.addEventListener("pointerdown", (event) => this.#point(event));
    // A finger leaves as soon as it has tapped.
    this.addEventListener(
      "pointerleave",
      ({ pointerType }) => pointerType === "touch" || this.#show(undefined),
    );
    this.addEventListener("keydown", (event) => this.#press(event));
    this.addEventListener("focus", () => this.#show(this.#cell ?? this.#middle()));
    this.addEventListener("blur", () => this.#show(undefined));
  }

  /** @param {Targets} targets */
  set targets(targets) {
    const hasSameCells = targets.count === this.#targets.count;
    this.#targets = targets;
    this.#show(hasSameCells ? this.#cell : undefined);
  }

  #middle() {
    return this.#closest(this.clientWidth / 2, this.clientHeight / 2, Math.hypot);
  }

  /** @param {PointerEvent} event */
  #point({ offsetX, offsetY }) {
    const withinReach = (/** @type {number} */ right, /** @type {number} */ down) => {
      const squared = right ** 2 + down ** 2;
      return squared <= REACH ** 2 ? squared : Number.POSITIVE_INFINITY;
    };
    const { cellAt } = this.#targets;
    const cell = cellAt ? cellAt(offsetX, offsetY) : this.#closest(offsetX, offsetY, withinReach);
    if (cell !== this.#cell) this.#show(cell);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.key === "Escape") this.#show(undefined);
    const direction = DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    const [towardX, towardY] = direction;
    const cost = (/** @type {number} */ right, /** @type {number} */ down) => {
      const ahead = right * towardX + down * towardY;
      const aside = Math.abs(right * towardY + down * towardX);
      return ahead > 1e-6 ? ahead + 3 * aside : Number.POSITIVE_INFINITY;
    };
    const { x, y } = this.#targets.spots();
    let cell = this.#cell ?? this.#middle() ?? 0;
    for (let step = 0; step < (event.shiftKey ? LONG_STRIDE : 1); step++) {
      cell = this.#closest(x[cell], y[cell], cost) ?? cell;
    }
    this.#show(cell);
  }

  /**
   * The cell whose offset from a position has the least finite cost.
   * @param {number} left
   * @param {number} top
   * @param {(right: number, down: number) => number} costOf
   */
  #closest(left, top, costOf) {
    const { isLine, rank } = this.#targets;
    const spots = this.#targets.spots();
    let closest;
    let least = Number.POSITIVE_INFINITY;
    for (let cell = 0; cell < spots.x.length; cell++) {
      const cost = costOf(spots.x[cell] - left, isLine ? 0 : spots.y[cell] - top);
      if (
        cost < least ||
        (cost === least && closest !== undefined && rank && rank(cell) > rank(closest))
      ) {
        [closest, least] = [cell, cost];
      }
    }
    return closest;
  }

  /** @param {number | undefined} cell */
  #show(cell) {
    this.#cell = cell;
    const rows = cell === undefined ? [] : this.#targets.describe(cell);
    const lines = rows.map(([label, text]) => html`<dt>${label}</dt><dd>${text}</dd>`);
    render(
      html`<i ?hidden=${cell === undefined}></i><dl class="readout" aria-live="polite">${lines}</dl>`,
      this,
    );
    const readout = this.querySelector("dl");
    if (cell === undefined || !readout) return;
    const spots = this.#targets.spots();
    const [x, y] = [spots.x[cell], spots.y[cell]];
    const [width, height] = [readout.offsetWidth, readout.offsetHeight];
    const left = x + GAP + width <= this.clientWidth ? x + GAP : Math.max(0, x - GAP - width);
    const top = y + GAP + height <= this.clientHeight ? y + GAP : y - GAP - height;
    for (const [name, length] of Object.entries({ x, y, left, top })) {
      this.style.setProperty(`--${name}`, `${length}px`);
    }
  }
}

customElements.define("cell-cursor", CellCursor);

/**
 * Lies over a chart.
 * @param {Targets} targets
 */
export function cursor(targets) {
  return html`
    <cell-cursor .targets=${targets} tabindex="0" role="application"
      aria-label="Values on the map. Move with the arrow keys, and faster with Shift."></cell-cursor>`;
}
