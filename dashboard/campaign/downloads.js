/** @file The files that a campaign offers. */

/** @import { CampaignApi } from "../api/campaigns.js" */
/** @import { Campaign } from "../api/types.js" */
/** @import { MapPanel } from "../map/panel.js" */

import { saveAs, savingAs } from "../files/save.js";
import { openDialog } from "../ui/dialog.js";
import { field, formError, parsedIn } from "../ui/form.js";
import { html, repeat } from "../ui/screen.js";
import { formatExactShare, formatShare, parseShare } from "../ui/share.js";
import { nameOf } from "./words.js";

/** A cell could be in the target set if it is at least this likely to be. */
const COULD_BE = 0.05;

/** @type {Record<string, string | undefined>} What the server calls the layers that it can draw, besides the classes. */
const SERVED_LAYERS = {
  Probability: "probability",
  Mean: "mean",
  Chance: "mean",
  Limiting: "limiting",
  Implausibility: "mean",
  Uncertainty: "sd",
};

/** @typedef {{ label: string, file: string, get: () => Promise<Blob>, applies?: boolean }} Download */

/** The files of a campaign. Those of its map are of the slice on the screen. */
export class Downloads {
  #api;
  #map;

  /**
   * @param {CampaignApi} api
   * @param {MapPanel} map
   */
  constructor(api, map) {
    this.#api = api;
    this.#map = map;
  }

  /** @param {Campaign} campaign */
  menu(campaign) {
    // Each has its own form, so that a slow one holds up no other.
    const item = (/** @type {Download} */ download) => html`
      <form @submit=${saving(campaign, download)}>
        <button class="item">${download.label} <small>${download.file.split(".")[1]}</small></button>${formError}
      </form>`;
    const offered = this.#all(campaign).filter(({ applies = true }) => applies);
    const certain = html`
      <button class="item" @click=${() => this.#saveCertain(campaign)}>Cells that are certain… <small>csv</small></button>`;
    return html`
      <button class="menu-button" popovertarget="downloads">Download</button>
      <div id="downloads" class="menu" popover>
        ${repeat(offered, ({ file }) => file, item)}${campaign.kind === "level_set" ? certain : ""}
      </div>`;
  }

  /** @param {Campaign} campaign */
  reportButton(campaign) {
    return html`
      <form class="row" @submit=${saving(campaign, this.#report())}>
        <button class="primary">Save the report</button>${formError}
      </form>`;
  }

  /** @param {Campaign} campaign */
  #saveCertain(campaign) {
    const content = html`
      <p>The whole map, with a column <code>certain</code>. The cells that it marks all lie in the target set, with this probability.</p>
      ${field("Confidence (%)", "confidence", { value: 95 })}`;
    const action = async (/** @type {HTMLFormElement} */ form) => {
      const confidence = parsedIn(form, "confidence", parseShare);
      const map = await this.#api.file(`map.csv?confidence=${confidence}`);
      saveAs(`${nameOf(campaign)} certain at ${formatExactShare(confidence)}.csv`, map);
    };
    return openDialog({ title: "Cells that are certain", content, confirm: "Save", action });
  }

  /** @returns {Download} */
  #report() {
    return { label: "Report", file: "report.html", get: () => this.#ofSlice("report.html") };
  }

  /**
   * @param {Campaign} campaign
   * @returns {Download[]}
   */
  #all({ kind }) {
    const [api, map] = [this.#api, this.#map];
    const { spreads = [], grid, isPlate, isProjected } = map.feed.value?.layout ?? {};
    const isLevelSet = kind === "level_set";
    const isNumeric = !isProjected && spreads.every(({ isCategory }) => !isCategory);
    const hasGround = isLevelSet && isNumeric && spreads.length === 2 && !isPlate;
    const hasPixels = Boolean(grid) && spreads.every(({ axis }) => axis.scale !== "log");
    return [
      this.#report(),
      { label: "Picture of the map", file: "map.png", get: () => map.picture() },
      {
        label: "Drawing, as vectors",
        file: "map.svg",
        get: this.#asShown("map.svg", ["layer", SERVED_LAYERS[map.layer] ?? "class"]),
      },
      {
        label: "Polygons: best guess",
        file: "best-guess.geojson",
        get: this.#asShown("regions"),
        applies: hasGround,
      },
      {
        label: `Polygons: could be (≥${formatShare(COULD_BE)})`,
        file: "could-be.geojson",
        get: this.#asShown("regions", ["probability", String(COULD_BE)]),
        applies: hasGround,
      },
      {
        label: "GeoTIFF",
        file: "map.tif",
        get: this.#asShown("map.tif"),
        applies: hasGround && hasPixels,
      },
      {
        label: "Boundary",
        file: "boundary.geojson",
        get: this.#asShown("contour"),
        applies: isNumeric,
      },
      { label: "Whole map", file: "map.csv", get: () => api.file("map.csv") },
      { label: "Observations", file: "observations.csv", get: () => api.file("observations.csv") },
      { label: "Work list", file: "work-list.csv", get: () => api.file("suggestions.csv") },
      { label: "Whole campaign", file: "export.json", get: () => api.file("export") },
    ];
  }

  /**
   * A form of the map, of the outcome that is shown.
   * @param {string} route
   * @param {string[][]} options
   */
  #asShown(route, ...options) {
    const outcome = this.#map.feed.value?.surface.outcome;
    return () => this.#ofSlice(route, ...options, ...(outcome ? [["outcome", outcome]] : []));
  }

  /**
   * @param {string} route
   * @param {string[][]} options
   */
  #ofSlice(route, ...options) {
    return this.#api.file(`${route}?${new URLSearchParams([...this.#map.query, ...options])}`);
  }
}

/**
 * A listener for the `submit` of a download's form.
 * @param {Campaign} campaign
 * @param {Download} download
 */
function saving(campaign, { file, get }) {
  return savingAs(`${nameOf(campaign)} ${file}`, get);
}
