/** @file Series as the rows of a list. */

/** @import { Series } from "../api/types.js" */

import { aimOf } from "../campaign/words.js";
import { requirementWords } from "../level-set/answer.js";
import { seriesName } from "../series/words.js";
import { formatCount, formatDay } from "../ui/format.js";
import { badge } from "../ui/parts.js";
import { html, repeat } from "../ui/screen.js";
import { tagList } from "../ui/tags.js";

/** @param {Series[]} series Oldest first. The newest is shown on top. */
export function seriesList(series) {
  return html`<ul class="campaigns">${repeat(series.toReversed(), ({ id }) => id, seriesRow)}</ul>`;
}

/** @param {Series} series */
function seriesRow(series) {
  const { id, sample_count, excluded_count, campaigns_under_way, created_at } = series;
  return html`
    <li>
      <div>
        <a href="#/series/${id}">${seriesName(series)}</a>
        <p class="muted">${aimOf(series)}</p>${tagList(series)}
      </div>
      <div>
        <p>${formatCount(sample_count, "sample")}${excluded_count > 0 ? `, ${excluded_count} excluded` : ""}</p>
        <p class="muted">since ${formatDay(created_at)}</p>
      </div>
      <div class="muted">${requirementWords(series)}</div>
      <div class="badges">${campaigns_under_way > 0 ? badge("plain", `${campaigns_under_way} under way`) : ""}</div>
    </li>`;
}
