/** @file Modal forms. Each is drawn once, apart from the page, so no update can disturb it. */

import { formError, submitting } from "./form.js";
import { html, render } from "./screen.js";

/**
 * @typedef {object} Dialog
 * @property {string} title
 * @property {unknown} content
 * @property {string} confirm The text of the main button.
 * @property {(form: HTMLFormElement) => unknown} action The dialog stays open if this throws.
 * @property {boolean} [isRequired] Whether there is nothing to go back to.
 * @property {boolean} [isDestructive] Whether the action cannot be undone.
 */

/**
 * @param {Dialog} dialog
 * @returns {Promise<void>} Settles when it has closed, done or not.
 */
export function openDialog({ title, content, confirm, action, isRequired, isDestructive }) {
  const element = document.createElement("dialog");
  element.ariaLabel = title;
  // Closing it while its form is on the way would hide a failure.
  let isSending = false;
  element.addEventListener("cancel", (event) => isSending && event.preventDefault());
  const submit = submitting(async (form) => {
    isSending = true;
    try {
      await action(form);
    } finally {
      isSending = false;
    }
    element.close();
  });
  const cancel = html`<button type="button" @click=${() => isSending || element.close()}>Cancel</button>`;
  const form = html`
    <form class="stack" @submit=${submit}>
      <h2>${title}</h2>
      ${content}${formError}
      <div class="actions">${isRequired ? "" : cancel}<button class=${isDestructive ? "danger" : "primary"}>${confirm}</button></div>
    </form>`;
  render(form, element);
  document.body.prepend(element);
  element.showModal();
  element.querySelector("input")?.select();
  return new Promise((resolve) => {
    element.addEventListener("close", () => resolve(element.remove()));
  });
}
