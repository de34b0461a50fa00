/** @file Lists of axes, outcomes and the like, in which each item is a group of fields. */

/** @import { Spot } from "./draft.js" */

import { html } from "../ui/screen.js";
import { refusalAt } from "./controls.js";

/**
 * A list whose items can be added and removed.
 * @param {Spot} list
 * @param {object} kind
 * @param {string} kind.noun Such as "Axis".
 * @param {(item: Spot) => unknown} kind.fields
 * @param {() => object} [kind.blank] Makes a new item, if there may be one.
 * @param {number} [kind.fewest]
 */
export function rows(list, { noun, fields, blank, fewest = 0 }) {
  const { items } = list;
  const row = (/** @type {Spot} */ item, /** @type {number} */ index) => {
    const title = `${noun} ${index + 1}`;
    const remove = () => {
      list.set(list.value.toSpliced(index, 1));
      focusOn(`button[name="${CSS.escape(`add ${list.pointer}`)}"]`);
    };
    return html`
      <fieldset class="item" name=${item.pointer}>
        <legend>${title}</legend>
        ${items.length > fewest ? html`<button type="button" class="quiet" aria-label="Remove ${title}" @click=${remove}>Remove</button>` : ""}
        ${fields(item)}${refusalAt(item)}
      </fieldset>`;
  };
  const add = () => {
    list.set([...(list.value ?? []), blank?.()]);
    focusWithin(list.at(items.length));
  };
  const adder = html`<button type="button" class="quiet" name="add ${list.pointer}" @click=${add}>Add ${withArticle(noun)}</button>`;
  return html`
    <fieldset class="items" name=${list.pointer}>
      ${items.map(row)}${refusalAt(list)}${blank ? adder : ""}
    </fieldset>`;
}

/** @param {Spot} item Its first field takes the focus. */
export function focusWithin(item) {
  focusOn(`[name="${CSS.escape(item.pointer)}"] input`);
}

/** @param {string} selector */
function focusOn(selector) {
  /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus();
}

/** @param {string} noun */
function withArticle(noun) {
  return `${/^[AEIOU]/.test(noun) ? "an" : "a"} ${noun.toLowerCase()}`;
}
