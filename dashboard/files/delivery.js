/** @file Files that are sent as soon as they are chosen, and again after each question. */

/** @import { ChosenFile } from "./chosen.js" */

import { isPassing } from "../api/request.js";
import { sentence } from "../ui/format.js";
import { notice } from "../ui/parts.js";
import { html, redraw } from "../ui/screen.js";
import { FileQuestion } from "./bundle.js";

/** Some files on their way to the server, which stores all of them or none. */
export class Delivery {
  #files;
  #store;
  #blame;
  #question = new FileQuestion();
  /** @type {string | Error | undefined} Nothing while they are on their way. */
  #result;

  /**
   * @param {ChosenFile[]} files
   * @param {() => Promise<string>} store Sends them, and says what that came to.
   * @param {(error: Error) => ChosenFile | undefined} blame The file that a refusal is about.
   */
  constructor(files, store, blame = () => files[0]) {
    this.#files = files;
    this.#store = store;
    this.#blame = blame;
    this.#send();
  }

  get isSending() {
    return this.#result === undefined;
  }

  view() {
    const result = this.#result;
    if (result === undefined) return html`<p class="muted" role="status">Sending…</p>`;
    if (!(result instanceof Error)) return html`<p class="outcome" role="status">${result}</p>`;
    const send = () => this.isSending || this.#send();
    if (isPassing(result)) return sendAgain(result, "nothing", send);
    const file = this.#blame(result);
    if (!file) return notice("warning", "Nothing was stored", sentence(result.message));
    return this.#question.view(result, file, this.#files, send);
  }

  async #send() {
    this.#result = undefined;
    redraw();
    this.#result = await this.#store().catch((error) => error);
    redraw();
  }
}

/**
 * What to do about an answer that was lost.
 * @param {Error} error
 * @param {string} none What is not stored twice, such as "no row".
 * @param {() => unknown} send
 */
export function sendAgain(error, none, send) {
  const detail = `${sentence(error.message)} Sending it again stores ${none} twice.`;
  return html`${notice("warning", "It may not be stored", detail)}<button @click=${send}>Send again</button>`;
}
