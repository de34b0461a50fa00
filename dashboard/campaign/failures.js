/** @file Marks a suggestion as failed, lists those that are, and undoes the mark. */

/** @import { CampaignApi } from "../api/campaigns.js" */
/** @import { Axis, Suggestion } from "../api/types.js" */

import { openDialog } from "../ui/dialog.js";
import { formError, submitting, textIn } from "../ui/form.js";
import { html, repeat } from "../ui/screen.js";
import { formatPoint } from "./points.js";

/**
 * Asks what kind of failure it was, and tells the server.
 * @param {CampaignApi} api
 * @param {string} suggestion
 * @param {string} place Its point, in words.
 * @returns {Promise<boolean>} Whether it was marked, once the dialog has closed.
 */
export async function markFailed(api, suggestion, place) {
  let isMarked = false;
  const content = html`
    <p>No value is stored for ${place}.</p>
    <label class="choice"><input type="radio" name="failed" value="retry" checked>It may work another time</label>
    <label class="choice"><input type="radio" name="failed" value="unreachable">It can never be measured</label>`;
  const action = async (/** @type {HTMLFormElement} */ form) => {
    await api.tell({
      suggestion,
      failed: textIn(form, "failed") === "retry" ? "retry" : "unreachable",
    });
    isMarked = true;
  };
  await openDialog({ title: "The measurement failed", content, confirm: "Mark as failed", action });
  return isMarked;
}

/**
 * @param {Suggestion[]} failures Oldest first.
 * @param {Axis[]} axes
 * @param {(suggestion: Suggestion) => Promise<void>} undo
 */
export function failureList(failures, axes, undo) {
  if (failures.length === 0) return "";
  const row = (/** @type {Suggestion} */ failure) => {
    const place = formatPoint(failure.point, axes);
    return html`
      <li>
        <form @submit=${submitting(() => undo(failure))}>
          <div class="row">
            <p>${place} <span class="muted">${failure.state === "retry" ? "may work another time" : "can never be measured"}</span></p>
            <button class="quiet" aria-label="Undo the failure at ${place}">Undo</button>
          </div>
          ${formError}
        </form>
      </li>`;
  };
  return html`
    <section class="failures" aria-label="Failures">
      <h3>Failures (${failures.length})</h3>
      <ul>${repeat(failures.toReversed(), ({ id }) => id, row)}</ul>
    </section>`;
}
