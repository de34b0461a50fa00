/** @file Data that has no events, and so is read again every few seconds. */

import { Feed } from "./feed.js";
import { redraw } from "./screen.js";

const POLL_MS = 3000;

/**
 * The latest answer to a request that is repeated while its page is seen.
 * @template Value
 */
export class Poll {
  /** @type {Feed<Value>} */
  #feed;
  #load;
  #round = 0;
  /** @type {number | undefined} When the latest answer came. */
  readAt;

  /**
   * @param {AbortSignal} signal Ends the polling.
   * @param {() => Promise<Value>} load
   */
  constructor(signal, load) {
    this.#feed = new Feed(signal);
    this.#load = load;
    const timer = setInterval(() => this.refresh(), POLL_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  get error() {
    return this.#feed.error;
  }

  /** Only this sends a request. A hidden tab is not redrawn, so it does not poll. */
  latest() {
    return this.#feed.want([this.#round], async () => {
      const value = await this.#load();
      this.readAt = Date.now();
      return value;
    });
  }

  /** Reads again without waiting for the next round. */
  refresh() {
    this.#round++;
    redraw();
  }
}
