/** @file Makes a campaign or a series from an export. */

/** @import { ChosenFile } from "../files/chosen.js" */

import { create } from "../api/stored.js";
import { dropZone, fileInput, onDrop } from "../files/chosen.js";
import { Delivery } from "../files/delivery.js";
import { card } from "../ui/parts.js";
import { html } from "../ui/screen.js";

/** An export may be too large to parse. The server checks that it is what this takes it for. */
const FORMAT = /"format"\s*:\s*"strandline-(\w+)"/;

/** A file is imported as soon as it is given. */
export class ImportForm {
  #signal;
  /** @type {Delivery | undefined} */
  #delivery;

  /**
   * @param {AbortSignal} signal
   * @param {ChosenFile[]} files
   */
  constructor(signal, [file]) {
    this.#signal = signal;
    onDrop(signal, (dropped) => this.#take(dropped));
    if (file) this.#take(file);
  }

  view() {
    const input = fileInput((file) => this.#take(file));
    const zone = dropZone("Drop an export here, or choose one", "Of a campaign or a series", input);
    return card("The export", html`${zone}${this.#delivery?.view()}`);
  }

  /** @param {ChosenFile} file */
  #take(file) {
    if (this.#delivery?.isSending) return;
    this.#delivery = new Delivery([file], async () => {
      const content = await file.read();
      const format = FORMAT.exec(file.text)?.[1];
      if (!format) throw new Error("It is not the export of a campaign or of a series.");
      const path = await create(format === "series" ? "series" : "campaigns", content);
      if (!this.#signal.aborted) location.hash = `#/${path}`;
      return "Imported.";
    });
  }
}
