/** @file Saves a campaign's files. A link could not carry the token, so each is fetched first. */

/** @import { CampaignApi } from "../api/campaigns.js" */
/** @import { Campaign } from "../api/types.js" */
/** @import { MapPanel } from "../map/panel.js" */

import { formError, submitting } from "../ui/form.js";
import { html } from "../ui/screen.js";
import { nameOf } from "./words.js";

/** How long the browser is given to start saving a file. */
const SAVING_MS = 60_000;

/**
 * @param {CampaignApi} api
 * @param {Campaign} campaign
 * @param {MapPanel} map
 */
export function downloadMenu(api, campaign, map) {
  /** @type {[label: string, file: string, get: () => Promise<Blob>][]} */
  const files = [
    ["Picture of the map", "map.png", () => map.picture()],
    ["Boundary", "boundary.geojson", () => api.file(`contour?${new URLSearchParams(map.query)}`)],
    ["Whole map", "map.csv", () => api.file("map.csv")],
    ["Observations", "observations.csv", () => api.file("observations.csv")],
    ["Work list", "work-list.csv", () => api.file("suggestions.csv")],
    ["Whole campaign", "export.json", () => api.file("export")],
  ];
  // Each has its own form, so that a slow one holds up no other.
  const items = files.map(([label, file, get]) => {
    const download = submitting(async (form) => {
      save(await get(), `${nameOf(campaign)} ${file}`);
      form.parentElement?.togglePopover(false);
    });
    return html`
      <form @submit=${download}>
        <button class="item">${label} <small>${file.split(".")[1]}</small></button>${formError}
      </form>`;
  });
  return html`
    <button class="menu-button" popovertarget="downloads">Download</button>
    <div id="downloads" class="menu" popover>${items}</div>`;
}

/**
 * @param {Blob} content
 * @param {string} name
 */
function save(content, name) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}
