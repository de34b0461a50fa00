/** @file A file that the user has chosen or dropped, with the options that say how to read it. */

import { changing } from "../ui/form.js";
import { html, redraw } from "../ui/screen.js";

/** These add up, and any other option replaces itself. */
const REPEATED = ["where", "missing"];

/** A file on the user's disk, which may be saved again at any time. */
export class ChosenFile {
  options = new URLSearchParams();
  /** What it held when it was last read, for showing its lines. */
  text = "";
  /** @type {number | undefined} When that was saved. */
  savedAt;
  #open;

  /**
   * @param {string} name
   * @param {() => Promise<File>} open
   */
  constructor(name, open) {
    this.name = name;
    this.#open = open;
  }

  /** Its name without the extension. */
  get stem() {
    return this.name.replace(/(?<=.)\.[^.]*$/, "");
  }

  /**
   * @param {string} option
   * @param {string} value
   */
  choose(option, value) {
    if (REPEATED.includes(option)) this.options.append(option, value);
    else this.options.set(option, value);
  }

  /**
   * Reads the file as it is now, and adds it and its options to a form.
   * @param {FormData} form
   * @param {string} field
   * @param {string} prefix Of its options' names.
   */
  async addTo(form = new FormData(), field = "file", prefix = "") {
    for (const [option, value] of this.options) form.append(prefix + option, value);
    form.append(field, await this.read());
    return form;
  }

  /** The file as it is now. */
  async read() {
    try {
      const file = await this.#open();
      // Sent straight from the disk, a file that has changed would fail like a lost connection.
      const bytes = await file.arrayBuffer();
      [this.text, this.savedAt] = [new TextDecoder().decode(bytes), file.lastModified];
      return new File([bytes], file.name, { lastModified: file.lastModified });
    } catch {
      throw new Error(
        `“${this.name}” has changed or moved, so the browser needs you to choose it again.`,
      );
    }
  }
}

/** @typedef {(...files: ChosenFile[]) => unknown} Taker It is given one file or more. */

/**
 * An input for a label to hold, which takes the same file as often as it is chosen.
 * @param {Taker} take
 * @param {{ multiple?: boolean }} [options]
 */
export function fileInput(take, { multiple = false } = {}) {
  const choose = changing((_, input) => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) take(...files.map((file) => new ChosenFile(file.name, async () => file)));
  });
  return html`<input type="file" class="unseen" ?multiple=${multiple} @change=${choose}>`;
}

/**
 * A large target that opens the file dialog.
 * @param {string} title
 * @param {string} hint
 * @param {unknown} input
 */
export function dropZone(title, hint, input) {
  return html`<label class="drop-zone"><strong>${title}</strong><span class="muted">${hint}</span>${input}</label>`;
}

/**
 * Takes files that are dropped anywhere, and would otherwise replace the page.
 * @param {AbortSignal} signal Ends this.
 * @param {Taker} take
 */
export function onDrop(signal, take) {
  const drop = (/** @type {DragEvent} */ event) => {
    const files = [...(event.dataTransfer?.items ?? [])].flatMap(droppedFile);
    if (files.length === 0) return;
    event.preventDefault();
    take(...files);
    redraw();
  };
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", drop, { signal });
}

/** @param {DataTransferItem} item */
function droppedFile(item) {
  const file = item.getAsFile();
  if (!file) return [];
  // Unlike a `File`, an entry can be opened again after the file is saved.
  const entry = /** @type {FileSystemFileEntry | null} */ (item.webkitGetAsEntry());
  /** @type {() => Promise<File>} */
  const open = () =>
    new Promise((resolve) =>
      entry?.isFile ? entry.file(resolve, () => resolve(file)) : resolve(file),
    );
  return [new ChosenFile(file.name, open)];
}
