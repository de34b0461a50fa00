/** @file Dialogs that add, correct and retract a reading. */

/** @import { CampaignApi } from "../api/campaigns.js" */
/** @import { Campaign, Observation, TellEntry } from "../api/types.js" */
/** @import { Answer } from "./answer.js" */

import { axesOf, isCategoryAxis } from "../map/axis.js";
import { openDialog } from "../ui/dialog.js";
import { field, numberIn, optionalNumberIn, parsedIn, picker, textIn } from "../ui/form.js";
import { titled } from "../ui/format.js";
import { html } from "../ui/screen.js";
import { answerFor } from "./answer.js";
import { entryField } from "./entry-field.js";
import { isTrial, outcomesOf } from "./outcomes.js";
import { formatCoordinate, formatPoint, parseRow } from "./points.js";
import { formatResult } from "./reading.js";

/**
 * Takes a reading at a point of the user's own choice.
 * @param {CampaignApi} api
 * @param {Campaign} campaign
 * @param {Answer} answer
 */
export function addReading(api, campaign, answer) {
  openDialog({
    title: "Add a reading",
    content: readingFields(campaign, answer),
    confirm: "Save",
    action: (form) => api.tell(readingIn(form, campaign, answer)),
  });
}

/**
 * @param {CampaignApi} api
 * @param {Campaign} campaign
 * @param {Observation} observation
 */
export function correctReading(api, campaign, observation) {
  const answer = answerFor(campaign, !observation.outputs, observation);
  openDialog({
    title: "Correct a reading",
    content: html`${readingFields(campaign, answer, observation)}<p class="muted">What it said before stays on record.</p>`,
    confirm: "Save",
    action: (form) => {
      const { point, ...result } = readingIn(form, campaign, answer);
      // A point that stays is not sent, since the domain may have shrunk away from it.
      const hasMoved = campaign.axes.some((axis) => point?.[axis] !== observation.point[axis]);
      return api.correct(observation.id, hasMoved ? { point, ...result } : result);
    },
  });
}

/**
 * @param {CampaignApi} api
 * @param {Campaign} campaign
 * @param {Observation} observation
 */
export function retractReading(api, campaign, observation) {
  const { id, point } = observation;
  const reading = `${formatResult(observation, outcomesOf(campaign))} at ${formatPoint(point, axesOf(campaign))}`;
  openDialog({
    title: "Retract a reading",
    content: html`<p>${reading} will leave the fit and the budget. It stays on record.</p>`,
    confirm: "Retract",
    action: () => api.retract(id),
  });
}

/**
 * Fields are named by position, since an axis may be called anything.
 * @param {Campaign} campaign
 * @param {Answer} answer
 * @param {Observation} [stored]
 */
function readingFields(campaign, answer, stored) {
  const coordinates = axesOf(campaign).map((axis, index) => {
    const at = stored?.point[axis.name];
    const value = axis.letters && at ? formatCoordinate(at, axis) : at;
    const title = titled(axis.name, axis.unit);
    if (!isCategoryAxis(axis)) return field(title, `axis-${index}`, { value });
    // A label that the domain has since lost must not turn into another unnoticed.
    const labels = new Set([...(axis.values ?? []), ...(at === undefined ? [] : [at])].map(String));
    return picker(
      title,
      [...labels].map((label) => [label, label]),
      { name: `axis-${index}`, chosen: String(at) },
    );
  });
  const noisy = noisyOutcome(answer);
  return html`
    <div class="fields">
      ${answer.fields.map((own) => entryField(own))}
      ${noisy ? field(noisy.unit ? `Its noise (sd, ${noisy.unit})` : "Its noise (sd)", "sd", { value: stored?.sd, hint: "optional" }) : ""}
      ${coordinates}
    </div>`;
}

/**
 * @param {HTMLFormElement} form
 * @param {Campaign} campaign
 * @param {Answer} answer
 * @returns {TellEntry}
 */
function readingIn(form, campaign, answer) {
  const result = answer.read(form);
  const noise = noisyOutcome(answer) ? { sd: optionalNumberIn(form, "sd") } : {};
  const coordinates = axesOf(campaign).map((axis, index) => {
    const name = `axis-${index}`;
    if (isCategoryAxis(axis)) return [axis.name, textIn(form, name)];
    return [axis.name, axis.letters ? parsedIn(form, name, parseRow) : numberIn(form, name)];
  });
  return { ...result, ...noise, point: Object.fromEntries(coordinates) };
}

/**
 * Only the number of a campaign with one outcome can have a noise of its own.
 * @param {Answer} answer
 */
function noisyOutcome({ outcomes = [] }) {
  return outcomes.length === 1 && !isTrial(outcomes[0]) ? outcomes[0] : undefined;
}
