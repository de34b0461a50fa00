/** @file Exports a campaign or a series, and deletes it. */

/** @import { CampaignApi } from "../api/campaigns.js" */
/** @import { SeriesApi } from "../api/series.js" */
/** @import { Campaign, Series } from "../api/types.js" */

import { may } from "../api/access.js";
import { savingAs } from "../files/save.js";
import { openDialog } from "../ui/dialog.js";
import { formError, submitting } from "../ui/form.js";
import { formatCount } from "../ui/format.js";
import { card } from "../ui/parts.js";
import { html } from "../ui/screen.js";

/**
 * @param {CampaignApi | SeriesApi} api
 * @param {string} name
 */
export function removalCard(api, name) {
  const deletion = html`
    <form @submit=${submitting(() => offerDeletion(api, name))}><button class="danger">Delete…</button>${formError}</form>`;
  const content = html`
    <p class="muted">An export holds all that is stored of it, and can be imported here or on another server.</p>
    <div class="row spread">
      <form @submit=${savingAs(`${name} export.json`, () => api.file("export"))}><button>Export</button>${formError}</form>
      ${may("manage") ? deletion : ""}
    </div>`;
  return card("Export or delete", content);
}

/**
 * @param {CampaignApi | SeriesApi} api
 * @param {string} name
 */
async function offerDeletion(api, name) {
  // Readings may have come in since the page was opened.
  const stored = await api.read();
  openDialog({
    title: `Delete ${name}?`,
    content: html`<p>${lossOf(stored)}</p><p>This cannot be undone. Export it first if you may need it again.</p>`,
    confirm: "Delete",
    isDestructive: true,
    action: async () => {
      await api.delete();
      location.replace("#/");
    },
  });
}

/** @param {Campaign | Series} stored */
function lossOf(stored) {
  if ("sample_count" in stored)
    return `You lose its ${formatCount(stored.sample_count, "sample")}, and what it learned from them. Its campaigns stay.`;
  const { kind, observation_count, open_suggestions, priors, series } = stored;
  const lost = [
    formatCount(observation_count, kind === "calibration" ? "run" : "reading"),
    ...(open_suggestions > 0 ? [formatCount(open_suggestions, "open suggestion")] : []),
    ...(priors.length > 0 ? [formatCount(priors.length, "prior")] : []),
  ];
  const kept = series ? " If it has joined its series' history, that sample stays." : "";
  return `You lose its ${new Intl.ListFormat("en-GB").format(lost)}.${kept}`;
}
