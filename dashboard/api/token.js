/** @file Keeps the bearer token for as long as the tab lives. It never enters an address. */

const KEY = "strandline-token";

/** @type {(wasRefused: boolean) => Promise<string>} */
let askUser;
/** @type {Promise<void> | undefined} */
let asking;

/**
 * Says how to get a token from the user.
 * @param {typeof askUser} ask
 */
export function onTokenNeeded(ask) {
  askUser = ask;
}

/** The token in use, if any. */
export function currentToken() {
  return sessionStorage.getItem(KEY);
}

/** @param {string} token To use from now on. */
export function keepToken(token) {
  sessionStorage.setItem(KEY, token);
}

/** Whether requests are waiting for the user to sign in. */
export function isSignedOut() {
  return asking !== undefined;
}

/** Drops the token, and all that was read with it. */
export function forgetToken() {
  sessionStorage.removeItem(KEY);
  location.reload();
}

/**
 * Waits for another token. Requests that were refused together share one prompt.
 * @param {string | null} refused
 */
export async function replaceToken(refused) {
  if (currentToken() !== refused) return;
  asking ??= askUser(refused !== null).then((token) => {
    keepToken(token);
    asking = undefined;
  });
  await asking;
}
