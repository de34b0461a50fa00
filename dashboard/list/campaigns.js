/** @file Campaigns as the rows of a list. */

/** @import { Campaign, LevelSet } from "../api/types.js" */

import { isUnusual } from "../campaign/series.js";
import { aimOf, nameOf, STALLED, stallOf, stopTone, stopWords } from "../campaign/words.js";
import { answerOf, verdictOf } from "../level-set/answer.js";
import { unusualBadge } from "../series/words.js";
import { formatDay, formatNumber } from "../ui/format.js";
import { badge, contained } from "../ui/parts.js";
import { html, repeat } from "../ui/screen.js";
import { tagList } from "../ui/tags.js";

/** @param {Campaign[]} campaigns Oldest first. The newest is shown on top. */
export function campaignList(campaigns) {
  return html`<ul class="campaigns">${repeat(campaigns.toReversed(), ({ id }) => id, campaignRow)}</ul>`;
}

/** @param {Campaign} campaign */
function campaignRow(campaign) {
  const { id, observation_count, open_suggestions, budget, created_at } = campaign;
  const used = budget == null ? "" : ` of ${budget}`;
  return html`
    <li>
      <div>
        <a href="#/campaigns/${id}">${nameOf(campaign)}</a>
        <p class="muted">${aimOf(campaign)}</p>${tagList(campaign)}
      </div>
      <div>
        <p>${observation_count}${used} measured${open_suggestions > 0 ? `, ${open_suggestions} open` : ""}</p>
        <p class="muted">since ${formatDay(created_at)}</p>
      </div>
      <div>${contained(() => outcome(campaign))}</div>
      <div class="badges">${isUnusual(campaign) ? unusualBadge : ""}${verdict(campaign)}${advice(campaign)}</div>
    </li>`;
}

/** @param {Campaign} campaign */
function outcome(campaign) {
  if (campaign.kind === "level_set") return answer(campaign);
  const best = campaign.summary?.best_discrepancy;
  return best == null
    ? ""
    : html`<p>${formatNumber(best)}</p><p class="muted">best discrepancy</p>`;
}

/** @param {LevelSet} campaign */
function answer(campaign) {
  const { share, likely } = answerOf(campaign) ?? {};
  return share ? html`<p class="value">${share}</p><p class="muted">${likely}</p>` : "";
}

/** @param {Campaign} campaign */
function verdict(campaign) {
  const found = campaign.kind === "level_set" && verdictOf(campaign);
  return found ? badge(found.tone, found.text) : "";
}

/** @param {Campaign} campaign */
function advice({ fit_error, summary, observation_count }) {
  if (fit_error) return badge("warning", "Fit failed");
  if (stallOf(summary?.stop)) return badge("warning", STALLED);
  const words = stopWords(summary?.stop);
  if (summary && words) return badge(stopTone(summary), words.headline);
  return badge("plain", observation_count === 0 ? "Ready" : "Keep measuring");
}
