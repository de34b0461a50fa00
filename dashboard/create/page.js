/** @file The pages that make something new, in the frame that they share. */

/** @import { ChosenFile } from "../files/chosen.js" */

import { ifAllowed } from "../ui/permission.js";
import { html } from "../ui/screen.js";
import { NewCalibration } from "./calibration.js";
import { ImportForm } from "./import.js";
import { NewLevelSet } from "./level-set.js";
import { HistorySource, MapSource } from "./sources.js";

/**
 * @typedef {object} Kind
 * @property {string} tab
 * @property {string} title
 * @property {string} purpose
 * @property {(signal: AbortSignal, files: ChosenFile[], hasFile: boolean) => { view: () => unknown }} form
 */

/** @type {Record<string, Kind>} By the last part of the address. */
const KINDS = {
  campaign: {
    tab: "Campaign",
    title: "New campaign",
    purpose: "Find where one sample's value crosses a threshold.",
    form: (signal, files, hasFile) => new NewLevelSet(MapSource, signal, files, hasFile),
  },
  series: {
    tab: "Series",
    title: "New series",
    purpose: "Map a run of similar samples, and need fewer readings as it learns from them.",
    form: (signal, files) => new NewLevelSet(HistorySource, signal, files, true),
  },
  calibration: {
    tab: "Calibration",
    title: "New calibration",
    purpose: "Find the parameters with which a slow simulator matches your data.",
    form: (signal) => new NewCalibration(signal),
  },
  import: {
    tab: "Import",
    title: "Import",
    purpose: "Make a campaign or a series from its export. Nothing that is here is replaced.",
    form: (signal, files) => new ImportForm(signal, files),
  },
};

/**
 * @param {string | undefined} part What follows `#/new/`. `axes` is a campaign without a file.
 * @param {AbortSignal} signal Aborts when the user leaves.
 * @param {ChosenFile[]} files Those that were dropped on the page before.
 */
export function newPage(part, signal, files) {
  const kind = part && Object.hasOwn(KINDS, part) ? KINDS[part] : KINDS.campaign;
  const form = kind.form(signal, files, part !== "axes");
  const tabs = Object.entries(KINDS).map(
    ([name, other]) =>
      html`<a href="#/new/${name}" aria-current=${other === kind && "page"}>${other.tab}</a>`,
  );
  const view = () => html`
    <div class="narrow stack">
      <nav class="tabs" aria-label="What to make">${tabs}</nav>
      <div><h1>${kind.title}</h1><p class="muted">${kind.purpose}</p></div>
      ${ifAllowed("manage", "create anything", () => form.view())}
    </div>`;
  return { title: kind.title, view };
}

/**
 * The page for files that were dropped on the list.
 * @param {ChosenFile[]} files
 */
export function addressFor(files) {
  if (files.length > 1) return "#/new/series";
  return /\.json$/i.test(files[0].name) ? "#/new/import" : "#/new";
}
