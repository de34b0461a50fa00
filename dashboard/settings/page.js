/** @file The settings of a campaign, a calibration or a series. */

/** @import { Collection } from "../api/stored.js" */
/** @import { Campaign, Series } from "../api/types.js" */

import { CampaignApi } from "../api/campaigns.js";
import { SeriesApi } from "../api/series.js";
import { nameOf } from "../campaign/words.js";
import { axisFields, numericAxes, parameterFields } from "../edit/axes.js";
import { entry, folded } from "../edit/controls.js";
import { Draft } from "../edit/draft.js";
import { experimentFields } from "../edit/experiments.js";
import { goalFields } from "../edit/goal.js";
import { limitFields } from "../edit/limits.js";
import { namingFields } from "../edit/naming.js";
import { TEXT } from "../edit/notations.js";
import { outcomeFields } from "../edit/outcomes.js";
import { sendDraft } from "../edit/send.js";
import { Feed } from "../ui/feed.js";
import { formError, submitting } from "../ui/form.js";
import { card, placeholder, trouble } from "../ui/parts.js";
import { ifAllowed } from "../ui/permission.js";
import { html, redraw } from "../ui/screen.js";
import { PriorsPanel } from "./priors.js";
import { removalCard } from "./removal.js";

/** A form that sends only what was changed in it, and what else can be done with the whole. */
export class SettingsPage {
  #api;
  #signal;
  #priors;
  /** @type {Feed<Campaign | Series>} */
  #stored;
  #round = 0;
  /** @type {Draft | undefined} It starts from the first answer, and no later one disturbs it. */
  #draft;

  /**
   * @param {Collection} collection
   * @param {string} id
   * @param {AbortSignal} signal Aborts when the user leaves.
   */
  constructor(collection, id, signal) {
    const api = collection === "series" ? new SeriesApi(id) : new CampaignApi(id);
    const refresh = () => {
      this.#round++;
      redraw();
    };
    this.#api = api;
    this.#signal = signal;
    this.#stored = new Feed(signal);
    this.#priors = api instanceof CampaignApi ? new PriorsPanel(api, refresh) : undefined;
  }

  get title() {
    return this.#stored.value ? `Settings of ${this.#name(this.#stored.value)}` : "Settings";
  }

  view() {
    const stored = this.#stored.want([this.#round], () => this.#api.read());
    const problem = trouble(this.#stored.error);
    if (!stored) return problem || placeholder("Loading…");
    const name = this.#name(stored);
    const reach = this.#priors
      ? "Every reading is kept, and the map is fitted again."
      : "Changes hold for the next samples. Campaigns that have begun keep their settings.";
    const controls = () => html`${this.#form(stored)}${this.#priors?.view(stored)}`;
    return html`
      <div class="narrow stack">
        <div>
          <h1>Settings of <a href="#/${this.#api.path}">${name}</a></h1><p class="muted">${reach}</p>
        </div>
        ${problem}${ifAllowed("manage", "change or delete anything", controls)}${removalCard(this.#api, name)}
      </div>`;
  }

  /** @param {Campaign | Series} stored */
  #name(stored) {
    return nameOf(stored, this.#priors ? "Campaign" : "Series");
  }

  /** @param {Campaign | Series} stored */
  #form(stored) {
    this.#draft ??= new Draft(stored);
    const draft = this.#draft;
    const save = async () => {
      const changes = draft.changes();
      if (Object.keys(changes).length > 0) await this.#api.change(changes);
      if (!this.#signal.aborted) location.hash = `#/${this.#api.path}`;
    };
    return html`
      <form class="stack" @submit=${submitting((form) => sendDraft(draft, form, save))}>
        ${card("Name and tags", namingFields(draft.root))}
        ${stored.kind === "calibration" ? calibrationCards(draft) : levelSetCards(draft, Boolean(this.#priors))}
        ${formError}
        <div class="actions">
          <a class="button" href="#/${this.#api.path}">Cancel</a><button class="primary">Save changes</button>
        </div>
      </form>`;
  }
}

/**
 * @param {Draft} draft
 * @param {boolean} hasTrials
 */
function levelSetCards({ root }, hasTrials) {
  const domain = root.at("domain");
  const system = html`<div class="fields">${entry("EPSG code", domain.at("crs"), TEXT, "EPSG:…")}</div>`;
  return html`
    ${card("What to find", [outcomeFields(root, { hasTrials }), goalFields(root, numericAxes(domain))])}
    ${card("Where to measure", [axisFields(domain), limitFields(domain), folded("Coordinate system", system)])}`;
}

/** @param {Draft} draft */
function calibrationCards({ root }) {
  const domain = root.at("domain");
  return html`
    ${card("The simulator's parameters", [parameterFields(domain), limitFields(domain)])}
    ${card("The data to match", experimentFields(root))}`;
}
