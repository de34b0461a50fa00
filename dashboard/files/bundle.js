/** @file Files that go to the server in one form, and the question that one of them raises. */

/** @import { ChosenFile } from "./chosen.js" */

import { RequestError } from "../api/request.js";
import { changing } from "../ui/form.js";
import { html } from "../ui/screen.js";
import { refusal } from "./choices.js";

/** Files by the names that the server has for them, such as `cells` or `history.2`. */
export class Bundle {
  #files;

  /** @param {Iterable<[name: string, file: ChosenFile]>} files */
  constructor(files) {
    this.#files = [...files];
  }

  /**
   * @param {string} field
   * @param {ChosenFile[]} files
   * @returns {[string, ChosenFile][]}
   */
  static numbered(field, files) {
    return files.map((file, index) => [`${field}.${index + 1}`, file]);
  }

  /** The files as they are now, with their options. */
  async toForm() {
    const form = new FormData();
    for (const [name, file] of this.#files) await file.addTo(form, name.split(".")[0], `${name}.`);
    return form;
  }

  /**
   * The file that a refusal is about, if it is about one.
   * @param {unknown} error
   */
  blamed(error) {
    const parameter = error instanceof RequestError ? error.problem.parameter : undefined;
    return this.#files.find(([name]) => `${parameter}.`.startsWith(`${name}.`))?.[1];
  }
}

/** Shows why a file was refused. Where it has fellows, an answer can be given for them too. */
export class FileQuestion {
  #isForAll = false;

  /**
   * @param {Error} error
   * @param {ChosenFile} file
   * @param {ChosenFile[]} fellows Files that may well be laid out alike.
   * @param {() => unknown} retry
   */
  view(error, file, fellows, retry) {
    const others = fellows.includes(file) ? fellows.filter((other) => other !== file) : [];
    const choose = (/** @type {string} */ option, /** @type {string} */ value) => {
      for (const one of [file, ...(this.#isForAll ? others : [])]) one.choose(option, value);
      retry();
    };
    const toggle = changing((_, { checked }) => {
      this.#isForAll = checked;
    });
    const forAll = html`
      <label class="choice">
        <input type="checkbox" .checked=${this.#isForAll} @change=${toggle}>Answer for all ${fellows.length} files
      </label>`;
    const hasChoices = error instanceof RequestError && error.problem.choices?.length;
    return html`
      <section class="upload" aria-label=${file.name}>
        <h3>${file.name}</h3>${hasChoices && others.length > 0 ? forAll : ""}${refusal(error, file, choose)}
      </section>`;
  }
}
