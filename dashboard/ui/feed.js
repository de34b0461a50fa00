/** @file Data that is loaded again only when what it depends on has changed. */

import { pause } from "../api/pace.js";
import { isPassing } from "../api/request.js";
import { redraw } from "./screen.js";

const RETRY_MS = 3000;
const SHORTEST_REST_MS = 150;
const LONGEST_REST_MS = 2000;

/**
 * The latest answer to a request. One request is in flight at a time, so a burst of changes makes
 * one more, and an old answer never overwrites a new one.
 * @template Value
 */
export class Feed {
  /** @type {Value | undefined} It stays while a newer one loads, or fails to. */
  value;
  /** @type {Error | undefined} */
  error;
  /** @type {{ key: string, load: () => Promise<Value> } | undefined} */
  #wanted;
  /** @type {string | undefined} */
  #settledKey;
  #isRunning = false;
  #signal;

  /** @param {AbortSignal} signal Ends the loading. */
  constructor(signal) {
    this.#signal = signal;
  }

  /** Whether `value` or `error` answers what was last wanted. */
  get isCurrent() {
    return this.#wanted?.key === this.#settledKey;
  }

  /** `error`, unless it is the refusal of something that is no longer wanted. */
  get currentError() {
    return this.isCurrent || isPassing(this.error) ? this.error : undefined;
  }

  /**
   * Calls `load`, unless it was last called with the same `causes`.
   * @param {unknown[]} causes
   * @param {() => Promise<Value>} load
   * @returns {Value | undefined} The latest value.
   */
  want(causes, load) {
    this.#wanted = { key: JSON.stringify(causes), load };
    if (!this.#isRunning) this.#run();
    return this.value;
  }

  async #run() {
    this.#isRunning = true;
    while (this.#wanted && !this.isCurrent && !this.#signal.aborted) {
      const { key, load } = this.#wanted;
      const start = performance.now();
      try {
        this.value = await load();
        this.error = undefined;
      } catch (cause) {
        this.error = /** @type {Error} */ (cause);
        this.#settledKey = undefined;
      }
      redraw();
      if (isPassing(this.error)) {
        await pause(RETRY_MS);
        continue;
      }
      this.#settledKey = key;
      // Resting as long as the load took leaves time for the user, however fast readings come.
      const took = performance.now() - start;
      await pause(Math.min(Math.max(took, SHORTEST_REST_MS), LONGEST_REST_MS));
    }
    this.#isRunning = false;
  }
}
