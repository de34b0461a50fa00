/** @file Fields, and what happens when a form is sent. */

import { parseDecimal } from "./decimal.js";
import { sentence } from "./format.js";
import { html, redraw } from "./screen.js";

/** Where a form says what went wrong. */
export const formError = html`<p class="error" role="alert"></p>`;

/**
 * Runs what a form was asked to do, once at a time. A failure shows in the form's `formError`,
 * and leaves its fields as they were.
 * @param {HTMLFormElement} form
 * @param {() => unknown} action
 */
export async function attempt(form, action) {
  if (form.ariaBusy) return;
  const alert = form.querySelector(".error");
  alert?.replaceChildren();
  form.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    alert?.replaceChildren(sentence(error instanceof Error ? error.message : String(error)));
  } finally {
    form.ariaBusy = null;
    redraw();
  }
}

/**
 * A listener for a form's `submit`.
 * @param {(form: HTMLFormElement, button: string | undefined) => unknown} action
 *   It is given the value of the button that was pressed.
 */
export function submitting(action) {
  return (/** @type {SubmitEvent & { target: HTMLFormElement }} */ event) => {
    event.preventDefault();
    const button = event.submitter?.getAttribute("value") ?? undefined;
    return attempt(event.target, () => action(event.target, button));
  };
}

/**
 * A listener for a control's `change`, which redraws afterwards.
 * @param {(value: string, control: HTMLInputElement) => unknown} action
 */
export function changing(action) {
  return (/** @type {Event & { target: HTMLInputElement }} */ event) => {
    action(event.target.value, event.target);
    redraw();
  };
}

/**
 * A labelled text field.
 * @param {string} label
 * @param {string} name
 * @param {{ value?: string | number | null, hint?: string }} [options]
 */
export function field(label, name, { value, hint } = {}) {
  return html`
    <label class="field">
      <span>${label}</span>
      <input name=${name} value=${value ?? ""} placeholder=${hint ?? ""} autocomplete="off" spellcheck="false">
    </label>`;
}

/**
 * A labelled list to choose from.
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {{ chosen?: string, name?: string, onChoose?: (value: string) => unknown }} [settings]
 */
export function picker(label, options, { chosen, name, onChoose } = {}) {
  const option = (/** @type {[string, string]} */ [value, text]) =>
    html`<option value=${value} .selected=${value === chosen}>${text}</option>`;
  return html`
    <label class="field">
      <span>${label}</span>
      <select name=${name ?? ""} aria-label=${label} @change=${onChoose && changing((value) => onChoose(value))}>
        ${options.map(option)}
      </select>
    </label>`;
}

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function textIn(form, name) {
  return String(new FormData(form).get(name) ?? "");
}

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function optionalTextIn(form, name) {
  return textIn(form, name).trim() || null;
}

/**
 * What a field's text means. If it is refused, the field takes the focus.
 * @template Value
 * @param {HTMLFormElement} form
 * @param {string} name
 * @param {(typed: string) => Value} parse
 */
export function parsedIn(form, name, parse) {
  try {
    return parse(textIn(form, name));
  } catch (error) {
    const input = form.elements.namedItem(name);
    if (input instanceof HTMLInputElement) input.focus();
    throw error;
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function numberIn(form, name) {
  return parsedIn(form, name, parseDecimal);
}

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function optionalNumberIn(form, name) {
  return optionalTextIn(form, name) === null ? null : numberIn(form, name);
}
