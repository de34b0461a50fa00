/** @file What the token in use may do. The server decides; this only spares the user a refusal. */

import { Feed } from "../ui/feed.js";
import { requestJson } from "./request.js";
import { currentToken } from "./token.js";

/** Each may do all that those before it may. */
const ROLES = /** @type {const} */ (["read", "measure", "manage"]);

/** @typedef {typeof ROLES[number]} Role */

/** @type {Feed<{ role: Role }>} */
const access = new Feed(new AbortController().signal);

/** @returns {{ role?: Role, error?: Error }} No role until the server has said. */
export function currentAccess() {
  const known = access.want([currentToken()], () => requestJson("access"));
  return { role: known?.role, error: access.error };
}

/** @param {Role} needed */
export function may(needed) {
  const { role } = currentAccess();
  return role !== undefined && ROLES.indexOf(role) >= ROLES.indexOf(needed);
}
