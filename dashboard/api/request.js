/** @file Sends requests with the token, and turns every failure into a `RequestError`. */

/** @import { Problem } from "./types.js" */

import { currentToken, replaceToken } from "./token.js";

const LARGEST_PAGE = "10000";
/** How long the server may be silent. An event stream has something every 15 seconds. */
const PATIENCE_MS = 20_000;
/** For a request that waits for a fit, which the server gives up on after a minute. */
const FIT_PATIENCE_MS = 90_000;
export const MAY_FIT = { patience: FIT_PATIENCE_MS };
/** A browser reports no progress of an upload, so it is given the time that a slow link needs. */
const SLOWEST_BYTES_PER_MS = 50;

/** @typedef {RequestInit & { patience?: number }} Sending */

/** A request that the server refused or never answered. */
export class RequestError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 when there was no answer.
   * @param {Partial<Problem>} problem All that the server said.
   */
  constructor(message, status, problem = {}) {
    super(message);
    this.status = status;
    this.problem = problem;
  }
}

/** The error of a connection that failed or broke off. */
export function unreachable() {
  return new RequestError("the server cannot be reached", 0);
}

/**
 * Whether the same request may succeed later.
 * @param {unknown} error
 */
export function isPassing(error) {
  return (
    error instanceof RequestError && ([0, 408, 429].includes(error.status) || error.status >= 500)
  );
}

/**
 * Gives an answer's body to `read`, piece by piece. The request fails once the server has been
 * silent for longer than its patience, before the answer or within it.
 * @template Result
 * @param {string} path Under `/v1`.
 * @param {Sending} sending
 * @param {(answer: Response) => Promise<Result>} read Is given only a successful answer.
 * @returns {Promise<Result>}
 */
export async function request(path, sending, read) {
  const token = currentToken();
  const headers = new Headers(sending.headers);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const silence = new AbortController();
  const signal = AbortSignal.any([silence.signal, ...(sending.signal ? [sending.signal] : [])]);
  let watchdog = 0;
  const keepWaiting = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => silence.abort(), sending.patience ?? PATIENCE_MS);
  };
  /** @type {Transformer} */
  const watching = {
    transform(piece, output) {
      keepWaiting();
      output.enqueue(piece);
    },
  };
  let status;
  /** @type {Partial<Problem>} */
  let problem;
  try {
    keepWaiting();
    const response = await fetch(`v1/${path}`, { ...sending, headers, signal });
    const answer = new Response(response.body?.pipeThrough(new TransformStream(watching)), {
      headers: response.headers,
    });
    if (response.ok) return await read(answer);
    status = response.status;
    // A proxy's own error page is not JSON.
    problem = await answer.json().catch(() => ({}));
  } catch {
    throw silence.signal.aborted
      ? new RequestError("the server does not answer", 0)
      : unreachable();
  } finally {
    clearTimeout(watchdog);
  }
  if (status !== 401)
    throw new RequestError(problem.detail ?? `the server answered ${status}`, status, problem);
  await replaceToken(token);
  return request(path, sending, read);
}

/**
 * @template Body
 * @param {string} path
 * @param {Sending} [sending]
 * @returns {Promise<Body>}
 */
export function requestJson(path, sending = {}) {
  return request(path, sending, (answer) => answer.json());
}

/**
 * Every page of a list.
 * @template Item
 * @param {string} path
 * @param {Record<string, string>} [options]
 * @param {Sending} [sending]
 * @returns {Promise<Item[]>}
 */
export async function requestList(path, options, sending) {
  const query = new URLSearchParams({ ...options, limit: LARGEST_PAGE });
  /** @type {{ items: Item[], next: string | null }} */
  const { items, next } = await requestJson(`${path}?${query}`, sending);
  return next ? items.concat(await requestList(path, { ...options, after: next }, sending)) : items;
}

/**
 * @param {object} content
 * @returns {Sending}
 */
export function json(content) {
  return {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(content),
  };
}

/**
 * @param {FormData | File} body
 * @returns {Sending}
 */
export function upload(body) {
  const parts = body instanceof File ? [body] : body.values();
  const size = d3.sum(parts, (part) => (part instanceof File ? part.size : 0));
  return { method: "POST", body, patience: FIT_PATIENCE_MS + size / SLOWEST_BYTES_PER_MS };
}

/** A text that nobody else has. `randomUUID` is missing from pages served over plain HTTP. */
export function randomKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** @type {Map<string, string>} The idempotency key of each post whose outcome is unknown. */
const unsettled = new Map();

/**
 * If the answer is lost, posting the same again takes effect only once.
 * @template Body
 * @param {string} path
 * @param {Sending} sending
 * @param {(answer: Response) => Promise<Body>} [read]
 * @returns {Promise<Body>}
 */
export async function postOnce(path, sending, read = (answer) => answer.json()) {
  const { body } = sending;
  const content = JSON.stringify([path, body instanceof FormData ? [...body] : body], (_, part) =>
    part instanceof File ? [part.name, part.size, part.lastModified] : part,
  );
  const key = unsettled.get(content) ?? randomKey();
  unsettled.set(content, key);
  const headers = { ...sending.headers, "Idempotency-Key": key };
  const answer = await request(path, { ...sending, headers }, read);
  unsettled.delete(content);
  return answer;
}
