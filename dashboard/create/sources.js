/** @file The files that give a new campaign or series its axes, and what is known so far. */

/** @import { Inspection } from "../api/types.js" */
/** @import { ChosenFile } from "../files/chosen.js" */

import { Bundle } from "../files/bundle.js";
import { dropZone, fileInput } from "../files/chosen.js";
import { formatCount } from "../ui/format.js";
import { html, redraw } from "../ui/screen.js";
import { FilePreview } from "./preview.js";

const FORMATS = "CSV or other text, Excel, a matrix, a well plate, an ESRI grid or npy";

/** The map of one similar sample, which becomes a campaign's prior. */
export class MapSource {
  collection = /** @type {const} */ ("campaigns");
  noun = "campaign";
  label = "From a similar sample's map";
  #signal;
  #onRead;
  /** @type {FilePreview | undefined} */
  #preview;

  /**
   * @param {AbortSignal} signal
   * @param {(read: Inspection) => void} onRead
   */
  constructor(signal, onRead) {
    this.#signal = signal;
    this.#onRead = onRead;
  }

  get files() {
    return this.#preview ? [this.#preview.file] : [];
  }

  get inspection() {
    return this.#preview?.inspection;
  }

  get isReady() {
    return Boolean(this.inspection);
  }

  get numericAxes() {
    return this.#preview?.numericAxes ?? [];
  }

  get entries() {
    return Bundle.numbered("prior", this.files);
  }

  /** @param {ChosenFile[]} files */
  take([file]) {
    this.#preview = new FilePreview(file, this.#signal, (read) => {
      if (this.#preview?.file === file) this.#onRead(read);
    });
  }

  /**
   * @param {Bundle} bundle Holds this file.
   * @param {boolean} hasOutcomes Whether there are several.
   */
  async formOf(bundle, hasOutcomes) {
    const [file] = this.files;
    const previewed = file.savedAt;
    const form = await bundle.toForm();
    if (file.savedAt !== previewed) {
      this.#preview?.readAgain();
      throw new Error(
        "The file has changed, and was read again. Check the preview, then create the campaign.",
      );
    }
    // The preview is of one column, and several outcomes find theirs by name.
    if (hasOutcomes && !file.options.has("outcome")) form.delete("prior.1.value");
    return form;
  }

  /** @param {(...files: ChosenFile[]) => void} take */
  view(take) {
    const [file] = this.files;
    const zone = file
      ? dropZone(file.name, "Drop or choose another to replace it", fileInput(take))
      : dropZone("Drop a file here, or choose one", FORMATS, fileInput(take));
    return html`${zone}${this.#preview?.view()}`;
  }
}

/** The scans of earlier samples. They are first read when the series is made. */
export class HistorySource {
  collection = /** @type {const} */ ("series");
  noun = "series";
  label = "From earlier samples' maps";
  /** @type {ChosenFile[]} */
  files = [];
  /** @type {string[]} */
  numericAxes = [];
  inspection = undefined;

  get isReady() {
    return this.files.length > 0;
  }

  get entries() {
    return Bundle.numbered("history", this.files);
  }

  /** @param {ChosenFile[]} files Each replaces any of the same name. */
  take(files) {
    const others = this.files.filter(({ name }) => files.every((file) => file.name !== name));
    this.files = [...others, ...files];
  }

  /** @param {Bundle} bundle */
  formOf(bundle) {
    return bundle.toForm();
  }

  /** @param {(...files: ChosenFile[]) => void} take */
  view(take) {
    const item = (/** @type {ChosenFile} */ file) => {
      const remove = () => {
        this.files = this.files.filter((other) => other !== file);
        redraw();
      };
      return html`<li>${file.name}<button class="quiet" aria-label="Remove ${file.name}" @click=${remove}>Remove</button></li>`;
    };
    const input = fileInput(take, { multiple: true });
    if (!this.isReady)
      return dropZone("Drop files here, or choose some", "A file a sample, or many in one", input);
    return html`
      ${dropZone(formatCount(this.files.length, "file"), "Drop or choose more to add them", input)}
      <ul class="listing">${this.files.map(item)}</ul>
      <p class="muted">The axes' units, periods and trends, and travel, can be set under Settings once the files are read.</p>`;
  }
}
