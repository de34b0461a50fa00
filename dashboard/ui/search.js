/** @file A field that narrows a list down by name. */

import { changing } from "./form.js";
import { html } from "./screen.js";

/** A search for a part of a name, in either case. */
export class NameSearch {
  #first;

  /** @param {string} text */
  constructor(text = "") {
    this.#first = text;
    this.text = text;
  }

  /** @param {string} name */
  finds(name) {
    return name.toLowerCase().includes(this.text.trim().toLowerCase());
  }

  /** @param {() => void} [onChange] */
  view(onChange) {
    const search = changing((text) => {
      this.text = text;
      onChange?.();
    });
    return html`<input type="search" value=${this.#first} placeholder="Search by name" aria-label="Search by name" @input=${search}>`;
  }
}
