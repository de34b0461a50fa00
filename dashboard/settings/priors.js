/** @file Lists a campaign's priors, adds them and removes them. */

/** @import { CampaignApi } from "../api/campaigns.js" */
/** @import { Campaign, LevelSet, Series } from "../api/types.js" */
/** @import { ChosenFile } from "../files/chosen.js" */

import { listCampaigns } from "../api/campaigns.js";
import { outcomesOf } from "../campaign/outcomes.js";
import { nameOf } from "../campaign/words.js";
import { fileInput } from "../files/chosen.js";
import { Delivery } from "../files/delivery.js";
import { openDialog } from "../ui/dialog.js";
import { formError, picker, submitting, textIn } from "../ui/form.js";
import { formatCount } from "../ui/format.js";
import { card } from "../ui/parts.js";
import { html } from "../ui/screen.js";

/** @typedef {LevelSet["priors"][number]} Prior */

/** What a campaign knows from similar samples. A change is stored at once. */
export class PriorsPanel {
  #api;
  #onChange;
  /** @type {Delivery | undefined} */
  #delivery;

  /**
   * @param {CampaignApi} api
   * @param {() => void} onChange
   */
  constructor(api, onChange) {
    this.#api = api;
    this.#onChange = onChange;
  }

  /** @param {Campaign | Series} campaign */
  view(campaign) {
    if (campaign.kind !== "level_set" || !("priors" in campaign)) return "";
    const content = html`
      <p class="muted">Maps of similar samples guide the search. They are added and removed at once, with no saving.</p>
      <ul class="listing">${campaign.priors.map((prior, index) => this.#item(prior, index))}</ul>
      <form @submit=${submitting(() => this.#offerCampaigns(campaign))}>
        <div class="row wrapping">
          <label class="button" ?inert=${this.#delivery?.isSending}>Add a file${fileInput((file) => this.#addFile(file))}</label>
          <button>Add another campaign</button>
        </div>
        ${formError}
      </form>
      ${this.#delivery?.view()}`;
    return card("Priors", content);
  }

  /**
   * @param {Prior} prior
   * @param {number} index
   */
  #item({ id, name, layout, outcomes, count, unused }, index) {
    const title = name ?? (layout === "series" ? "What its series learned" : `Prior ${index + 1}`);
    const of = outcomes?.length ? ` of ${outcomes.join(", ")}` : "";
    const outside = unused > 0 ? `, of which ${unused} have no place on the map` : "";
    const remove = () =>
      openDialog({
        title: `Remove ${title}?`,
        content: html`<p>The campaign's copy of it goes for good. Every reading is kept.</p>`,
        confirm: "Remove",
        action: async () => {
          await this.#api.delete(`priors/${id}`);
          this.#delivery = undefined;
          this.#onChange();
        },
      });
    return html`
      <li>
        <p>${title} <span class="muted">${formatCount(count, "value")}${of}${outside}</span></p>
        <button class="quiet" aria-label="Remove ${title}" @click=${remove}>Remove</button>
      </li>`;
  }

  /** @param {ChosenFile} file */
  #addFile(file) {
    this.#delivery = new Delivery([file], async () => {
      await this.#api.addPrior(await file.addTo());
      this.#onChange();
      return `Added ${file.name}.`;
    });
  }

  /** @param {LevelSet} campaign */
  async #offerCampaigns(campaign) {
    const others = (await listCampaigns()).filter(
      ({ id, kind }) => kind === "level_set" && id !== campaign.id,
    );
    if (others.length === 0) throw new Error("There is no other campaign.");
    const labels = new Map(others.toReversed().map((other) => [other.id, nameOf(other)]));
    /** @type {[string, string][]} */
    const outcomes = outcomesOf(campaign).map(({ name = "" }) => [name, name]);
    const content = html`
      <p>Its map is taken as it is now.</p>
      ${picker("Campaign", [...labels], { name: "campaign" })}
      ${outcomes.length > 1 ? picker("It is a prior of", [["", "the outcomes of the same names"], ...outcomes], { name: "outcome" }) : ""}`;
    const action = async (/** @type {HTMLFormElement} */ form) => {
      const id = textIn(form, "campaign");
      const outcome = textIn(form, "outcome") || undefined;
      await this.#api.addPrior({ campaign: id, name: labels.get(id), outcome });
      this.#onChange();
    };
    openDialog({ title: "Add a campaign as a prior", content, confirm: "Add", action });
  }
}
