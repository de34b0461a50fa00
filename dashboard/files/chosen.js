/** @file A file that the user has chosen or dropped, with the options that say how to read it. */

import { changing } from "../ui/form.js";
import { html, redraw } from "../ui/screen.js";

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

  /**
   * Reads the file as it is now, and adds it and its options to a form.
   * @param {FormData} form
   * @param {string} field
   * @param {string} prefix Of its options' names.
   */
  async addTo(form = new FormData(), field = "file", prefix = "") {
    for (const [option, value] of this.options) form.append(prefix + option, value);
    try {
      const file = await this.#open();
      // Sent straight from the disk, a file that has changed would fail like a lost connection.
      const bytes = await file.arrayBuffer();
      form.set(field, new File([bytes], file.name, { lastModified: file.lastModified }));
      [this.text, this.savedAt] = [new TextDecoder().decode(bytes), file.lastModified];
    } catch {
      throw new Error(
        `“${this.name}” has changed or moved, so the browser needs you to choose it again.`,
      );
    }
    return form;
  }
}

/**
 * An input for a label to hold, which takes the same file as often as it is chosen.
 * @param {(file: ChosenFile) => unknown} take
 */
export function fileInput(take) {
  const choose = changing((_, input) => {
    const file = input.files?.[0];
    input.value = "";
    if (file) take(new ChosenFile(file.name, async () => file));
  });
  return html`<input type="file" class="unseen" @change=${choose}>`;
}

/**
 * Takes a file that is dropped anywhere, and would otherwise replace the page.
 * @param {AbortSignal} signal Ends this.
 * @param {(file: ChosenFile) => unknown} take
 */
export function onDrop(signal, take) {
  const drop = (/** @type {DragEvent} */ event) => {
    const item = [...(event.dataTransfer?.items ?? [])].find(({ kind }) => kind === "file");
    const file = item?.getAsFile();
    if (!file) return;
    event.preventDefault();
    // Unlike a `File`, an entry can be opened again after the file is saved.
    const entry = /** @type {FileSystemFileEntry | null} */ (item?.webkitGetAsEntry());
    /** @type {() => Promise<File>} */
    const open = () =>
      new Promise((resolve) =>
        entry?.isFile ? entry.file(resolve, () => resolve(file)) : resolve(file),
      );
    take(new ChosenFile(file.name, open));
    redraw();
  };
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", drop, { signal });
}
