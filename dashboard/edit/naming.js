/** @file The fields by which a campaign or a series is found again. */

/** @import { Spot } from "./draft.js" */

import { html } from "../ui/screen.js";
import { entry } from "./controls.js";
import { LABELS, optional, TEXT } from "./notations.js";

const TAGS = optional(LABELS);

/**
 * @param {Spot} root
 * @param {string} [usualName] What it is called if it is given no name.
 */
export function namingFields(root, usualName = "optional") {
  return html`
    <div class="fields">
      ${entry("Name", root.at("name"), TEXT, usualName)}
      ${entry("Tags", root.at("tags"), TAGS, "such as lot 7, oxide")}
    </div>`;
}
