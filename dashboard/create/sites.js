/** @file The files that list a new campaign's points. */

/** @import { ChosenFile } from "../files/chosen.js" */

import { fileInput } from "../files/chosen.js";
import { html, redraw } from "../ui/screen.js";

const LABELS = {
  candidates: "File of the points that can be measured",
  cells: "File of the points to map",
};

/** The optional files of candidates and of cells. */
export class SiteFiles {
  /** @type {Map<string, ChosenFile>} By the form's field. */
  files = new Map();

  view() {
    return Object.entries(LABELS).map(([field, label]) => {
      const file = this.files.get(field);
      const remove = () => {
        this.files.delete(field);
        redraw();
      };
      return html`
        <div class="row site-file">
          <label class="field">
            <span>${label}</span>
            <b class="button">${file?.name ?? "Choose…"}${fileInput((chosen) => this.files.set(field, chosen))}</b>
          </label>
          ${file ? html`<button type="button" class="quiet" @click=${remove}>Remove</button>` : ""}
        </div>`;
    });
  }
}
