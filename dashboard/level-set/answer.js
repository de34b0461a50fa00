/** @file What a level set campaign has found, in a lab's words: the share, its area and the verdict. */

/** @import { LevelSet, LevelSetSummary, Series } from "../api/types.js" */
/** @import { Tone } from "../ui/parts.js" */

import { outcomesOf, ruleOf, targetOf } from "../campaign/outcomes.js";
import { axesOf, plateOf } from "../map/axis.js";
import { formatEstimate, formatRange, withUnit } from "../ui/format.js";
import { facts } from "../ui/parts.js";
import { html } from "../ui/screen.js";
import { formatExactShare, formatFineShare, formatShare } from "../ui/share.js";

/** @type {Record<"pass" | "fail", { tone: Tone, text: string }>} */
export const VERDICTS = {
  pass: { tone: "good", text: "Pass" },
  fail: { tone: "bad", text: "Fail" },
};

/**
 * The limit on the target's share, if there is one.
 * @param {LevelSet | Series} campaign
 */
export function requirementOf({ require }) {
  if (!require) return undefined;
  return "share_at_least" in require
    ? { limit: require.share_at_least, bound: "At least", verb: "must" }
    : { limit: require.share_at_most, bound: "At most", verb: "may" };
}

/**
 * The requirement as a sentence, if there is one.
 * @param {LevelSet | Series} campaign
 */
export function requirementWords(campaign) {
  const requirement = requirementOf(campaign);
  if (!requirement) return undefined;
  const { bound, limit, verb } = requirement;
  return `${bound} ${formatExactShare(limit)} ${verb} ${targetOf(campaign).be}.`;
}

/**
 * The answer in three clauses. A summary that an earlier release stored has only the first.
 * @param {LevelSet} campaign
 * @returns {{ share: string, likely?: string, wrong?: string } | undefined} Nothing before a reading.
 */
export function answerOf(campaign) {
  const { summary, observation_count } = campaign;
  if (!summary || observation_count === 0) return undefined;
  const { share, range } = formatFineShare(summary.target_share, {
    interval: summary.target_share_interval,
    limit: requirementOf(campaign)?.limit,
  });
  return {
    share: `${share} ${targetOf(campaign).is}`,
    likely: range && `likely ${range}`,
    wrong: summary.wrong_share == null ? undefined : wrongClause(summary.wrong_share),
  };
}

/** @param {number} wrong */
export function wrongClause(wrong) {
  const { share } = formatFineShare(wrong);
  const amount = share.startsWith("<") ? `Under ${share.slice(1)}` : `About ${share}`;
  return `${amount} of the map may be wrong`;
}

/**
 * @param {LevelSet} campaign
 * @returns {{ tone: Tone, text: string } | undefined} Nothing without a requirement.
 */
export function verdictOf({ require, summary }) {
  if (!require) return undefined;
  if (summary?.verdict) return VERDICTS[summary.verdict];
  if (!summary?.stop.recommended) return { tone: "plain", text: "Not yet known" };
  // A budget may run out however far the share lies from the limit.
  const text = summary.stop.reason === "budget" ? "No verdict" : "Too close to call";
  return { tone: "warning", text };
}

/**
 * @param {LevelSet} campaign
 * @param {LevelSetSummary} summary
 */
export function answerCard(campaign, summary) {
  const answer = answerOf(campaign);
  const found = answer
    ? html`
      <p class="headline">
        <strong class="share">${answer.share}</strong>${answer.likely && html`, <span class="likely">${answer.likely}</span>`}
      </p>
      ${answer.wrong && html`<p>${answer.wrong}.</p>`}${area(campaign, summary)}${byOutcome(campaign, summary)}`
    : html`<p class="headline">No answer yet</p><p>It comes with the first readings.</p>`;
  return html`<section class="card answer" aria-label="Answer"><div>${found}</div>${verdict(campaign)}</section>`;
}

/**
 * @param {LevelSet} campaign
 * @param {LevelSetSummary} summary
 */
function area(campaign, { target_area, target_area_interval: interval, area_unit }) {
  // A plate's wells are counted, and cover no ground.
  if (target_area == null || !interval || plateOf(axesOf(campaign))) return "";
  const width = interval[1] - interval[0];
  const size = withUnit(formatEstimate(target_area, Math.min(width, target_area)), area_unit);
  const likely = width > 0 ? `, likely ${withUnit(formatRange(interval), area_unit)}` : "";
  const units = area_unit ? "" : ", in the units of the axes";
  return html`<p>The area ${targetOf(campaign).that} is ${size}${likely}${units}.</p>`;
}

/**
 * How each of several outcomes fares.
 * @param {LevelSet} campaign
 * @param {LevelSetSummary} summary
 */
function byOutcome(campaign, summary) {
  const shares = new Map(Object.entries(summary.outcomes ?? {}));
  /** @type {[string, string][]} */
  const lines = outcomesOf(campaign).flatMap((outcome) => {
    const own = shares.get(outcome.name ?? "");
    if (!own) return [];
    const [holding, limiting] = [own.target_share, own.limiting_share].map(formatShare);
    return [[outcome.name ?? "", `${ruleOf(outcome)} on ${holding}; the limit on ${limiting}`]];
  });
  return lines.length > 0 ? facts(lines) : "";
}

/** @param {LevelSet} campaign */
function verdict(campaign) {
  const outcome = verdictOf(campaign);
  if (!outcome) return "";
  return html`
    <p class="verdict ${outcome.tone}" role="status" aria-label="Verdict">
      <strong>${outcome.text}</strong>
      <span>${requirementWords(campaign)}</span>
    </p>`;
}
