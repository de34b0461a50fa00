/** @file What a campaign or a series measures at each point, and what it seeks of that, in words. */

/** @import { Campaign, LevelSet, Outcome, Series } from "../api/types.js" */

import { formatExact, withUnit } from "../ui/format.js";
import { formatExactShare } from "../ui/share.js";

const LIST = new Intl.ListFormat("en-GB");

/**
 * @param {Campaign | Series} campaign
 * @returns {Outcome[]} One or more, but none for a calibration.
 */
export function outcomesOf(campaign) {
  if (campaign.kind === "calibration") return [];
  const { outcomes, outcome: name, type, threshold, side, unit, value_scale } = campaign;
  const only = { name: name ?? undefined, type, threshold, side, unit, value_scale };
  return /** @type {Outcome[]} */ (outcomes ?? [only]);
}

/** @param {Outcome} outcome */
export function isTrial({ type }) {
  return type === "pass_fail";
}

/**
 * What trials do on one side of an outcome's threshold, such as "passes over 75% of the time".
 * @param {Outcome} outcome
 * @param {boolean} isOver
 * @param {string[]} verbs For failing and for passing.
 */
export function trialWords({ threshold }, isOver, [fail, pass] = ["fails", "passes"]) {
  if (threshold === 0.5) return isOver ? pass : fail;
  return `${pass} ${isOver ? "over" : "under"} ${formatExactShare(Number(threshold))} of the time`;
}

/**
 * Where an outcome holds, such as "below 80 µs" or "passes".
 * @param {Outcome} outcome
 */
export function ruleOf(outcome) {
  const { threshold, side, unit } = outcome;
  if (isTrial(outcome)) return trialWords(outcome, side === "above");
  const edges = [threshold].flat().map(formatExact);
  return `${side} ${withUnit(edges.join(side === "between" ? " and " : " to "), unit)}`;
}

/**
 * The rules as a clause, such as "lead is below 200 mg/kg and boot passes".
 * @param {LevelSet | Series} campaign
 */
export function rulesOf(campaign) {
  const clauses = outcomesOf(campaign).map((outcome) =>
    isTrial(outcome)
      ? `${outcome.name ?? "a trial"} ${ruleOf(outcome)}`
      : `${outcome.name ?? "the value"} is ${ruleOf(outcome)}`,
  );
  return LIST.format(clauses);
}

/**
 * The target set as it follows "31%", "31% must" and "the area", and by itself.
 * @param {LevelSet | Series} campaign
 * @returns {{ is: string, be: string, that: string, alone: string }}
 */
export function targetOf(campaign) {
  const outcomes = outcomesOf(campaign);
  if (outcomes.length > 1) {
    const rules = outcomes.length === 2 ? "both rules" : `all ${outcomes.length} rules`;
    const is = `meets ${rules}`;
    return { is, be: `meet ${rules}`, that: `that ${is}`, alone: rulesOf(campaign) };
  }
  const [only] = outcomes;
  const rule = ruleOf(only);
  if (!isTrial(only)) return { is: `is ${rule}`, be: `be ${rule}`, that: rule, alone: rule };
  const be = trialWords(only, only.side === "above", ["fail", "pass"]);
  return { is: rule, be, that: `that ${rule}`, alone: rule };
}
