/** @file A field for one part of a result: text, or a pass or a fail that takes one key. */

import { html } from "../ui/screen.js";

/** Matches what takes the focus in each field. */
export const ENTRY = ".entry";

/** @type {Record<string, string | undefined>} */
const KEYS = { p: "pass", f: "fail", backspace: "", delete: "" };

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {string} [stored] For a trial, "pass" or "fail", which is also what the form then holds.
 * @property {boolean} [isTrial]
 */

/**
 * @typedef {object} Use
 * @property {string} [place] The point that it is for, in words.
 * @property {boolean} [isLocked]
 * @property {boolean} [isAlone] Whether a click on a trial's button is all that the form needs.
 * @property {(entry: HTMLElement) => void} [onEntered] Takes the place of what Enter would do.
 * @property {(event: FocusEvent) => void} [onFocusChange]
 */

/**
 * @param {Field} field
 * @param {Use} use
 */
export function entryField(field, use = {}) {
  const { name, label, stored } = field;
  const { place, isLocked, onEntered, onFocusChange } = use;
  const title = place ? `${label} at ${place}` : label;
  if (field.isTrial) return trialField(field, title, use);
  const press = (/** @type {KeyboardEvent & { target: HTMLElement }} */ event) => {
    if (event.key !== "Enter" || event.isComposing || !onEntered) return;
    event.preventDefault();
    onEntered(event.target);
  };
  return html`
    <label class="field">
      <span>${label}</span>
      <input class="entry" name=${name} value=${stored ?? ""} aria-label=${title}
        autocomplete="off" spellcheck="false" enterkeyhint="next" ?readonly=${isLocked}
        @keydown=${press} @focus=${onFocusChange} @blur=${onFocusChange}>
    </label>`;
}

/**
 * The group takes the focus, and not a button, so that a stray Enter chooses nothing.
 * @param {Field} field
 * @param {string} title
 * @param {Use} use
 */
function trialField(
  { name, label, stored },
  title,
  { isLocked, isAlone, onEntered, onFocusChange },
) {
  const press = (/** @type {KeyboardEvent & { currentTarget: HTMLElement }} */ event) => {
    const group = event.currentTarget;
    // A key that is held down must not answer the next rows too.
    if (isLocked || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const choice = KEYS[event.key.toLowerCase()];
    const isEnter = event.key === "Enter" && event.target === group;
    if (choice === undefined && !isEnter) return;
    event.preventDefault();
    if (choice !== undefined) choose(group, choice);
    if (isEnter && !onEntered) group.closest("form")?.requestSubmit();
    else if (choice !== "") onEntered?.(group);
  };
  const click = (/** @type {Event & { currentTarget: HTMLButtonElement }} */ { currentTarget }) => {
    const group = /** @type {HTMLElement} */ (currentTarget.parentElement);
    const isUndoing = !isAlone && currentTarget.ariaPressed === "true";
    choose(group, isUndoing ? "" : currentTarget.value);
    if (isAlone) onEntered?.(group);
  };
  const buttons = ["Pass", "Fail"].map(
    (text) => html`
      <button type="button" tabindex="-1" value=${text.toLowerCase()} aria-pressed=${stored === text.toLowerCase()}
        aria-keyshortcuts=${text[0]} ?disabled=${isLocked} @click=${click}>${text} <kbd aria-hidden="true">${text[0]}</kbd></button>`,
  );
  return html`
    <div class="field">
      <span>${label}</span>
      <div class="entry trial" role="group" aria-label=${title} tabindex="0"
        @keydown=${press} @focusin=${onFocusChange} @focusout=${onFocusChange}>
        ${buttons}<input type="hidden" name=${name} value=${stored ?? ""}>
      </div>
    </div>`;
}

/**
 * Like typed text, the choice lives in the page, where no redraw disturbs it.
 * @param {HTMLElement} group
 * @param {string} choice
 */
function choose(group, choice) {
  group.querySelector("input")?.setAttribute("value", choice);
  for (const button of group.querySelectorAll("button"))
    button.ariaPressed = String(button.value === choice);
}
