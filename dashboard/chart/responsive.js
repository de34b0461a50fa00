/** @file Charts that fill the width they are given, and are drawn again only when they must be. */

import { contained, undrawn } from "../ui/parts.js";
import { html, render } from "../ui/screen.js";

class ResponsiveChart extends HTMLElement {
  /** @type {{ draw: (width: number, ...inputs: unknown[]) => unknown, inputs: unknown[] } | undefined} */
  #content;
  #width = 0;
  // Drawing changes the height, which an observer may not do within the frame that it reports.
  #observer = new ResizeObserver(() => requestAnimationFrame(() => this.#resize()));

  connectedCallback() {
    this.#observer.observe(this);
  }

  disconnectedCallback() {
    this.#observer.disconnect();
  }

  /** @param {{ draw: (width: number, ...inputs: unknown[]) => unknown, inputs: unknown[] }} next */
  set content(next) {
    const last = this.#content;
    this.#content = next;
    const isSame = (/** @type {unknown} */ input, /** @type {number} */ index) =>
      input === last?.inputs[index];
    if (next.draw !== last?.draw || !next.inputs.every(isSame)) this.#draw();
  }

  #resize() {
    if (this.clientWidth === this.#width) return;
    this.#width = this.clientWidth;
    this.#draw();
  }

  #draw() {
    if (!this.#content || this.#width === 0) return;
    const { draw, inputs } = this.#content;
    render(contained(() => draw(this.#width, ...inputs)) ?? undrawn, this);
  }
}

customElements.define("responsive-chart", ResponsiveChart);

/**
 * Shows `draw(width, ...inputs)`, called whenever the width or an input is another one.
 * @template {unknown[]} Inputs
 * @param {(width: number, ...inputs: Inputs) => unknown} draw
 * @param {Inputs} inputs
 */
export function chart(draw, ...inputs) {
  return html`<responsive-chart .content=${{ draw, inputs }}></responsive-chart>`;
}
