/** @file Asks the user for a token. */

import { openDialog } from "./dialog.js";
import { textIn } from "./form.js";
import { html, redraw } from "./screen.js";

/**
 * @param {boolean} wasRefused Whether the server has just turned one down.
 * @returns {Promise<string>}
 */
export async function promptForToken(wasRefused) {
  let token = "";
  const content = html`
    <p>
      ${wasRefused ? "The server did not accept that token." : "This server needs a token."}
      Whoever runs it can give you one. It is kept until you close this tab.
    </p>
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
  redraw();
  while (!token) {
    await openDialog({ title: "Sign in", content, confirm: "Continue", action, isRequired: true });
  }
  redraw();
  return token;
}
