/** @file Follows a campaign's events. `EventSource` cannot send the token, so `fetch` does it. */

/** @import { Status } from "./types.js" */

import { pause, untilVisible } from "./pace.js";
import { isPassing, request, unreachable } from "./request.js";

const RECONNECT_MS = 2000;

/**
 * Reports each status, and each end of the connection, until `signal` aborts.
 * @param {string} path The campaign's.
 * @param {AbortSignal} signal
 * @param {(status: Status) => void} onStatus
 * @param {(cause?: Error) => void} onEnd There is no cause when the page itself hung up.
 */
export async function follow(path, signal, onStatus, onEnd) {
  while (!signal.aborted) {
    const connection = new AbortController();
    const isOver = AbortSignal.any([signal, connection.signal]);
    // A browser has six connections to a server, which hidden tabs would use up.
    document.addEventListener("visibilitychange", () => connection.abort(), { signal: isOver });
    /** @type {Error} A stream that the server ends is as lost as one that breaks. */
    const cause = await request(`${path}/events`, { signal: isOver }, (answer) =>
      readEvents(answer, onStatus),
    ).then(unreachable, (error) => error);
    onEnd(isOver.aborted ? undefined : cause);
    connection.abort();
    if (!isPassing(cause)) return;
    await (document.hidden ? untilVisible() : pause(RECONNECT_MS));
  }
}

/**
 * @param {Response} answer
 * @param {(status: Status) => void} report
 */
async function readEvents(answer, report) {
  const reader = answer.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    const { done, value } = await reader.read();
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("data:")) report(JSON.parse(line.slice("data:".length)));
    }
  }
}
