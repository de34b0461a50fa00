/** @file One sample of a series: its map, its answer, and whether it is learned from. */

/** @import { Series } from "../api/types.js" */
/** @import { Numbered } from "./words.js" */

import { may } from "../api/access.js";
import { requirementOf, VERDICTS } from "../level-set/answer.js";
import { formError, submitting } from "../ui/form.js";
import { formatCount, formatDay } from "../ui/format.js";
import { badge } from "../ui/parts.js";
import { html } from "../ui/screen.js";
import { formatFineShare } from "../ui/share.js";
import { sampleName, unusualBadge } from "./words.js";

/**
 * @param {Series} series
 * @param {Numbered} sample
 * @param {unknown} map
 * @param {object} actions
 * @param {() => Promise<void>} actions.toggle Excludes the sample, or includes it again.
 * @param {() => unknown} actions.remove Offers to delete it, which its campaign would not allow.
 */
export function sampleCard(series, sample, map, { toggle, remove }) {
  const { number, campaign, readings, created_at, unusual, excluded } = sample;
  const name = sampleName(sample);
  const action = excluded ? "Include" : "Exclude";
  const controls = html`
    <form @submit=${submitting(toggle)}>
      <button class="quiet" aria-label="${action} ${name}">${action}</button>
      ${campaign ? "" : html`<button type="button" class="quiet" aria-label="Delete ${name}" @click=${remove}>Delete</button>`}
      ${formError}
    </form>`;
  return html`
    <li class="sample ${unusual ? "unusual" : ""} ${excluded ? "excluded" : ""}" aria-label=${name}>
      <h3>${campaign ? html`<a href="#/campaigns/${campaign}">${name}</a>` : name}</h3>
      <p class="muted">No. ${number}, ${formatDay(created_at)}</p>
      ${map}${answer(series, sample)}
      <p class="muted">${formatCount(readings, "reading")}</p>
      <div class="badges">${verdict(series, sample)} ${unusual ? unusualBadge : ""} ${standing(sample)}</div>
      ${may("manage") ? controls : ""}
    </li>`;
}

/**
 * @param {Series} series
 * @param {Numbered} sample
 */
function answer(series, sample) {
  if (sample.share == null)
    return html`<p class="muted">${sample.used == null ? "Working out its share…" : "No share"}</p>`;
  const { share, range } = formatFineShare(sample.share, {
    interval: sample.share_interval,
    limit: requirementOf(series)?.limit,
  });
  return html`
    <p class="value">${share} in the target</p>
    ${range && html`<p class="muted">likely ${range}</p>`}`;
}

/**
 * @param {Series} series
 * @param {Numbered} sample
 */
function verdict(series, sample) {
  if (sample.verdict) return badge(VERDICTS[sample.verdict].tone, VERDICTS[sample.verdict].text);
  return series.require && sample.share != null ? badge("plain", "No verdict") : "";
}

/** @param {Numbered} sample */
function standing({ excluded, used }) {
  if (excluded) return badge("plain", "Excluded");
  return used === false ? badge("plain", "Not learned from") : "";
}
