/** @file Controls for the places in a draft. Each is named by its pointer, and shows its refusal. */

/** @import { Spot } from "./draft.js" */
/** @import { Notation } from "./notations.js" */

import { changing, picker } from "../ui/form.js";
import { formatCount } from "../ui/format.js";
import { html } from "../ui/screen.js";
import { Typed } from "./draft.js";

/**
 * A text field.
 * @param {string} label
 * @param {Spot} spot
 * @param {Notation} notation
 * @param {string} [hint]
 */
export function entry(label, spot, notation, hint = "") {
  return html`
    <label class="field">
      <span>${label}</span>
      <input name=${spot.pointer} .value=${spot.text(notation)} placeholder=${hint}
        aria-invalid=${Boolean(spot.refusal)} aria-describedby=${spot.refusal ? "refusal" : ""}
        autocomplete="off" spellcheck="false" @input=${typing(spot, notation)}>
    </label>
    ${refusalAt(spot)}`;
}

/**
 * A text field for a list, which keeps the lines and tabs of what is pasted.
 * @param {string} label
 * @param {Spot} spot
 * @param {Notation} notation
 * @param {string} hint
 */
export function listEntry(label, spot, notation, hint) {
  return html`
    <label class="field whole">
      <span>${label}</span>
      <textarea name=${spot.pointer} .value=${spot.text(notation)} placeholder=${hint} rows="2"
        aria-invalid=${Boolean(spot.refusal)} aria-describedby=${spot.refusal ? "refusal" : ""}
        spellcheck="false" @input=${typing(spot, notation)}></textarea>
    </label>
    <p class="muted whole" role="status">${tally(spot.text(notation), notation)}</p>${refusalAt(spot)}`;
}

/**
 * A list to choose from.
 * @param {string} label
 * @param {Spot} spot
 * @param {[value: string, text: string][]} options The first is the default. "" sets nothing.
 * @param {(value: string) => void} [onChoose] For a choice that changes other settings too.
 */
export function choice(label, spot, options, onChoose = (value) => spot.set(value || undefined)) {
  const chosen = spot.value ?? options[0][0];
  return html`${picker(label, options, { chosen, name: spot.pointer, onChoose })}${refusalAt(spot)}`;
}

/**
 * A box to tick, which gives a setting its value or takes that away.
 * @param {string} label
 * @param {Spot} spot
 * @param {unknown} ticked
 * @param {unknown} [unticked]
 */
export function toggle(label, spot, ticked, unticked) {
  const onChange = changing((_, { checked }) => spot.set(checked ? ticked : unticked));
  return html`
    <label class="choice whole">
      <input type="checkbox" name=${spot.pointer} .checked=${Boolean(spot.value)} @change=${onChange}>${label}
    </label>
    ${refusalAt(spot)}`;
}

/**
 * Fields that few need, folded away.
 * @param {string} summary
 * @param {unknown} content
 */
export function folded(summary, content) {
  return html`<details><summary>${summary}</summary>${content}</details>`;
}

/**
 * @param {Spot} spot
 * @param {Notation} notation
 */
function typing(spot, notation) {
  return changing((text) => spot.set(new Typed(notation, text)));
}

/**
 * How a list is read, so that a stray blank line or comma shows before it is sent.
 * @param {string} typed
 * @param {Notation} notation
 */
function tally(typed, notation) {
  try {
    const values = notation.read(typed);
    if (!Array.isArray(values) || values.length === 0) return undefined;
    const gaps = values.filter((value) => value === null).length;
    const missing = gaps > 0 ? ` and ${formatCount(gaps, "gap")}` : "";
    return `Read as ${formatCount(values.length - gaps, "value")}${missing}.`;
  } catch {
    // It may be half typed. What is wrong with it is said when it is sent.
    return undefined;
  }
}

/** @param {Spot} spot */
export function refusalAt({ refusal }) {
  return refusal ? html`<p id="refusal" class="whole" role="alert">${refusal}</p>` : "";
}
