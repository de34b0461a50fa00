/**
 * @file Draws the page from its state. Templates write every value as text, and change only the
 * nodes whose values changed, so a field keeps what was typed into it.
 */

import { render } from "../vendor/lit-html/lit-html.js";

export { repeat } from "../vendor/lit-html/directives/repeat.js";
export { html, render, svg } from "../vendor/lit-html/lit-html.js";

/** @type {() => unknown} */
let view;
let isScheduled = false;

/**
 * Replaces everything on the screen.
 * @param {typeof view} next
 */
export function mount(next) {
  view = next;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  render("", document.body);
  render(view(), document.body);
}

/** Brings the screen up to date before its next frame. */
export function redraw() {
  if (isScheduled) return;
  isScheduled = true;
  requestAnimationFrame(() => {
    isScheduled = false;
    drawNow();
  });
}

/** Brings the screen up to date at once. */
export function drawNow() {
  const focused = document.activeElement;
  render(view(), document.body);
  // A row that moves within its list loses the focus.
  if (focused instanceof HTMLElement && document.activeElement === document.body) {
    focused.focus({ preventScroll: true });
  }
}
