/** @file Stands in for controls that the token in use may not use. */

/** @import { Role } from "../api/access.js" */

import { currentAccess, may } from "../api/access.js";
import { notice, placeholder, trouble } from "./parts.js";
import { html } from "./screen.js";
import { offerOtherToken } from "./token-prompt.js";

/**
 * @param {Role} needed
 * @param {string} action What the controls do, as it follows "may not".
 * @param {() => unknown} controls
 */
export function ifAllowed(needed, action, controls) {
  if (may(needed)) return controls();
  const { role, error } = currentAccess();
  if (!role) return trouble(error) || placeholder("Loading…");
  return html`
    ${notice("plain", `Your token may not ${action}`, `Its role is “${role}”, and that takes “${needed}”.`)}
    <div class="row"><button @click=${offerOtherToken}>Use another token</button></div>`;
}
