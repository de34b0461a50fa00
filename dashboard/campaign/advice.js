/** @file Whether to go on, and what a stop still waits for. */

/** @import { CalibrationSummary, LevelSetSummary } from "../api/types.js" */

import { notice } from "../ui/parts.js";
import { html } from "../ui/screen.js";
import { STALLED, stallOf, stopTone } from "./words.js";

/**
 * @param {LevelSetSummary | CalibrationSummary} summary
 * @param {{ headline: string, detail: string }} words
 * @param {unknown} [more] Shown last.
 */
export function advice(summary, { headline, detail }, more) {
  const tone = stopTone(summary);
  const stall = stallOf(summary.stop);
  const waits = (summary.stop.waiting_for ?? []).filter((wait) => wait !== stall);
  const list = html`<ul aria-label="What a stop waits for">${waits.map((wait) => html`<li>${wait.detail}</li>`)}</ul>`;
  return html`
    <section class="notice advice ${tone}" aria-label="Advice">
      ${stall ? notice("warning", STALLED, stall.detail) : ""}
      <p role=${tone === "warning" ? "alert" : "note"}><strong>${headline}.</strong> ${detail}</p>
      ${waits.length > 0 ? list : ""}${more}
    </section>`;
}
