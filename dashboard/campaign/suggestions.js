/**
 * @file The open suggestions, each with a field for its reading. Enter moves on at once, and the
 * row stays until the server has its reading, so no key depends on how fast the server answers.
 */

/** @import { Axis, TellEntry, Suggestion } from "../api/types.js" */
/** @import { Answer } from "./answer.js" */
/** @import { LiveCampaign } from "./live.js" */

import { formError, submitting } from "../ui/form.js";
import { formatCount } from "../ui/format.js";
import { drawNow, html, redraw, repeat } from "../ui/screen.js";
import { forecastOf } from "./answer.js";
import { CLIENT } from "./client.js";
import { ENTRY, entryField } from "./entry-field.js";
import { markFailed } from "./failures.js";
import { formatPoint } from "./points.js";
import { formatResult } from "./reading.js";

/** Of the user's own rows, and of all others. A longer list is for the work list to show. */
const MOST_SHOWN = 50;

/**
 * @typedef {object} Row
 * @property {Suggestion} suggestion
 * @property {boolean} isOpen Whether the server still lists it.
 * @property {boolean} [isInUse] It has the focus or some text, so it stays whatever happens.
 * @property {"saving" | "unsaved" | "done"} [stage] What became of its answer.
 */

/** Suggestions that wait for an answer. */
export class SuggestionList {
  #live;
  #report;
  /** @type {Map<string, Row>} In the order that they appeared, so that none moves under the user. */
  #rows = new Map();
  /** @type {string | undefined} A suggestion whose field takes the focus once it is listed. */
  #awaited;

  /**
   * @param {LiveCampaign} live
   * @param {(outcome: string) => void} report
   */
  constructor(live, report) {
    this.#live = live;
    this.#report = report;
  }

  /** Whether a reading was entered that the server may not have. */
  get hasUnsaved() {
    return [...this.#rows.values()].some(({ stage }) => stage === "saving" || stage === "unsaved");
  }

  /** @param {string | undefined} id A suggestion that has just been opened. */
  expect(id) {
    if (id && this.#rows.get(id)?.stage === "done") this.#rows.delete(id);
    this.#awaited = id;
  }

  /**
   * @param {Answer} answer
   * @param {Axis[]} axes
   */
  view(answer, axes) {
    const waiting = this.#update().filter(({ stage }) => stage !== "done");
    if (waiting.length === 0) return html`<p class="muted">No point is waiting for a reading.</p>`;
    const counts = [0, 0];
    const listed = waiting.filter(
      ({ suggestion: { id, client }, isInUse }) =>
        counts[Number(client === CLIENT)]++ < MOST_SHOWN || isInUse || id === this.#awaited,
    );
    queueMicrotask(() => this.#focusAwaited());
    const rest = waiting.length - listed.length;
    const unsaved = waiting.filter(({ stage }) => stage === "unsaved").length;
    return html`
      <ul class="suggestions">${repeat(
        listed,
        ({ suggestion }) => suggestion.id,
        (row) => this.#row(row, answer, axes),
      )}</ul>
      ${rest > 0 ? html`<p class="muted">The work list has ${rest} more.</p>` : ""}
      <p class="error" role="alert">${unsaved > 0 ? `${formatCount(unsaved, "reading")} above may not be stored yet.` : undefined}</p>`;
  }

  /** Brings the rows in line with the server's list. */
  #update() {
    const open = new Map(this.#live.suggestions.map((suggestion) => [suggestion.id, suggestion]));
    for (const [id, row] of this.#rows) {
      row.isOpen = open.has(id);
      if (!row.isOpen && (!row.isInUse || row.stage === "done")) this.#rows.delete(id);
    }
    for (const [id, suggestion] of open) {
      this.#rows.set(id, Object.assign(this.#rows.get(id) ?? {}, { suggestion, isOpen: true }));
    }
    return [...this.#rows.values()];
  }

  #focusAwaited() {
    const input = this.#awaited && fieldOf(this.#awaited);
    if (!input) return;
    this.#awaited = undefined;
    // Someone who has gone on to type elsewhere is left there.
    if (!document.activeElement?.matches(`dialog *, .suggestions ${ENTRY}`)) input.focus();
  }

  /**
   * @param {Row} row
   * @param {Answer} answer
   * @param {Axis[]} axes
   */
  #row(row, answer, axes) {
    const { id, point } = row.suggestion;
    const place = formatPoint(point, axes);
    const isSaving = row.stage === "saving";
    const onFocusChange = (/** @type {FocusEvent} */ { type, target }) => {
      const form = /** @type {HTMLElement} */ (target).closest("form");
      const hasText = [...new FormData(form ?? undefined).values()].some(Boolean);
      row.isInUse = type === "focus" || type === "focusin" || hasText;
      if (!hasText && row.stage === "unsaved") row.stage = undefined;
    };
    const isAlone = answer.fields.length === 1;
    const use = { place, isLocked: isSaving, isAlone, onEntered: nextOrSave, onFocusChange };
    const fields = repeat(
      answer.fields,
      ({ name }) => name,
      (field) => entryField(field, use),
    );
    const hasTrials = answer.fields.some(({ isTrial }) => isTrial);
    const fail = async () => {
      if (await markFailed(this.#live.api, id, place))
        this.#finish(row, `Marked ${place} as failed.`);
    };
    const other = row.isOpen
      ? html`<button type="button" class="quiet" ?disabled=${isSaving} @click=${fail}>${hasTrials ? "No reading…" : "Failed…"}</button>`
      : html`<button type="button" class="quiet" ?disabled=${isSaving} @click=${() => this.#finish(row, "")}>Discard</button>`;
    return html`
      <li id=${id}>
        <form @submit=${submitting((form) => this.#save(row, answer.read(form), place, answer))}>
          <p class="point">${place}</p>
          <p class="muted">${noteOn(row, answer)}</p>
          <div class="row">${fields}${isAlone && hasTrials ? "" : html`<button>Save</button>`}${other}</div>
          ${formError}
        </form>
      </li>`;
  }

  /**
   * @param {Row} row
   * @param {TellEntry} result
   * @param {string} place
   * @param {Answer} answer
   */
  async #save(row, result, place, answer) {
    const { id, point } = row.suggestion;
    const { api } = this.#live;
    const wasShownClosed = !row.isOpen;
    Object.assign(row, { stage: "saving", isInUse: true });
    this.#moveOnFrom(row);
    try {
      await api.tell({ suggestion: id, ...result }).catch((error) => {
        if (error.status !== 409) throw error;
        // Another answer came first, and this one is a measurement too.
        if (wasShownClosed) return api.tell({ point, ...result });
        throw new Error(
          "This point has just had another answer. Save again to add yours beside it.",
        );
      });
    } catch (error) {
      row.stage = "unsaved";
      throw error;
    }
    row.stage = "done";
    const saved = formatResult(result, answer.outcomes) || "the outputs";
    this.#report(`Saved ${saved} at ${place}.`);
  }

  /**
   * Takes away a row that has no reading.
   * @param {Row} row
   * @param {string} outcome
   */
  #finish(row, outcome) {
    row.stage = "done";
    this.#report(outcome);
    this.#moveOnFrom(row);
    redraw();
  }

  /**
   * Moves the focus, before the next key, to the user's next row or else to asking for one. It
   * never goes back to a row that was skipped. Rows that nobody is named for count as the user's
   * own only once the user has answered one.
   * @param {Row} row
   */
  #moveOnFrom(row) {
    const rows = [...this.#rows.values()];
    const isOwn = (/** @type {Suggestion} */ { client }) =>
      client === CLIENT || (!client && !row.suggestion.client);
    const next = rows
      .slice(rows.indexOf(row) + 1)
      .find(({ suggestion, stage }) => !stage && isOwn(suggestion));
    if (next) next.isInUse = true;
    drawNow();
    const target = next ? fieldOf(next.suggestion.id) : document.getElementById("ask");
    target?.focus();
    if (target instanceof HTMLInputElement) target.select();
  }
}

/** @param {string} suggestion */
function fieldOf(suggestion) {
  return entriesIn(document.getElementById(suggestion)).at(0);
}

/** @param {HTMLElement | null} part */
function entriesIn(part) {
  return /** @type {HTMLElement[]} */ ([...(part?.querySelectorAll(ENTRY) ?? [])]);
}

/**
 * Only a row's last field saves it, or a second reading would be typed into the next row.
 * @param {HTMLElement} entry
 */
function nextOrSave(entry) {
  const form = entry.closest("form");
  const entries = entriesIn(form);
  const next = entries[entries.indexOf(entry) + 1];
  if (next) next.focus();
  else form?.requestSubmit();
}

/**
 * @param {Row} row
 * @param {Answer} answer
 */
function noteOn({ suggestion, isOpen, stage }, answer) {
  if (stage === "saving") return "Saving…";
  if (!isOpen && stage === "unsaved")
    return "This point has an answer now. If that is this very reading, saving again stores no second one.";
  if (!isOpen)
    return "This was closed while you typed. Saving adds your reading at the same point.";
  const { client } = suggestion;
  return [forecastOf(answer, suggestion), client && client !== CLIENT && `with ${client}`]
    .filter(Boolean)
    .join(" · ");
}
