/** @file Asks the user for a token. */

import { keepToken } from "../api/token.js";
import { openDialog } from "./dialog.js";
import { textIn } from "./form.js";
import { html, redraw } from "./screen.js";

/**
 * @param {boolean} wasRefused Whether the server has just turned one down.
 * @returns {Promise<string>}
 */
export async function promptForToken(wasRefused) {
  const cause = wasRefused ? "The server did not accept that token." : "This server needs a token.";
  let token = "";
  redraw();
  while (!token) token = await tokenDialog(cause, true);
  redraw();
  return token;
}

/** Lets the user replace a token that works, and stay on the page. */
export async function offerOtherToken() {
  const token = await tokenDialog("Another token takes the place of this one.", false);
  if (token) keepToken(token);
  redraw();
}

/**
 * @param {string} cause
 * @param {boolean} isRequired
 * @returns {Promise<string>} Empty if none was given.
 */
async function tokenDialog(cause, isRequired) {
  let token = "";
  const content = html`
    <p>${cause} Whoever runs the server can give you one. It is kept until you close this tab.</p>
    <label class="field">
      <span>Token</span>
      <input name="token" type="password" autocomplete="current-password" required>
    </label>`;
  const action = (/** @type {HTMLFormElement} */ form) => {
    const typed = textIn(form, "token").trim();
    // A header can carry nothing else.
    if (!/^[ -~]+$/.test(typed)) throw new Error("A token has only ASCII characters.");
    token = typed;
  };
  await openDialog({ title: "Sign in", content, confirm: "Continue", action, isRequired });
  return token;
}
