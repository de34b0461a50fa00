/** @file The files that say where a new campaign measures. */

/** @import { ChosenFile } from "../files/chosen.js" */

import { fileInput } from "../files/chosen.js";
import { html, redraw } from "../ui/screen.js";

const LABELS = {
  candidates: "File of the points that can be measured",
  cells: "File of the points to map",
  region: "Outline of the site (GeoJSON)",
};

/** The optional files of candidates, of cells and of a region. */
export class SiteFiles {
  /** @type {Map<string, ChosenFile>} By the form's field. */
  files = new Map();

  /** @param {(keyof typeof LABELS)[]} fields */
  view(...fields) {
    return fields.map((field) => {
      const file = this.files.get(field);
      const remove = () => {
        this.files.delete(field);
        redraw();
      };
      return html`
        <div class="row site-file">
          <label class="field">
            <span>${LABELS[field]}</span>
            <b class="button">${file?.name ?? "Choose…"}${fileInput((chosen) => this.files.set(field, chosen))}</b>
          </label>
          ${file ? html`<button type="button" class="quiet" @click=${remove}>Remove</button>` : ""}
        </div>`;
    });
  }
}
