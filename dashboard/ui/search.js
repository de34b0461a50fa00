/** @file A field that narrows a list down by name. */

import { changing } from "./form.js";
import { html } from "./screen.js";

/** A search for a part of a name, in either case. */
export class NameSearch {
  #text = "";

  /** @param {string} name */
  finds(name) {
    return name.toLowerCase().includes(this.#text);
  }

  /** @param {() => void} [onChange] */
  view(onChange) {
    const search = changing((text) => {
      this.#text = text.trim().toLowerCase();
      onChange?.();
    });
    return html`<input type="search" placeholder="Search by name" aria-label="Search by name" @input=${search}>`;
  }
}
