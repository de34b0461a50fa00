/** @file The replay of a series' history, which shows how many readings it saves. */

/** @import { SeriesApi } from "../api/series.js" */
/** @import { Savings, Series } from "../api/types.js" */

import { RequestError } from "../api/request.js";
import { framed, gridLines, makeFrame } from "../chart/frame.js";
import { legend, lineEntry } from "../chart/legend.js";
import { line } from "../chart/marks.js";
import { chart } from "../chart/responsive.js";
import { shareDimension } from "../chart/scale.js";
import { Feed } from "../ui/feed.js";
import { formatCount } from "../ui/format.js";
import { card, placeholder, trouble } from "../ui/parts.js";
import { html, redraw, svg } from "../ui/screen.js";
import { formatFineShare } from "../ui/share.js";

const HEIGHT = 170;
const STILL_REPLAYING = 503;

const WAYS = /** @type {const} */ ([
  { key: "series", style: "line", meaning: "the series" },
  { key: "fixed_plan", style: "line second", meaning: "its fixed plan" },
  { key: "no_prior", style: "line prior", meaning: "no prior" },
]);

/** A replay is costly, so it is made only when asked for, and not again as samples arrive. */
export class SavingsPanel {
  #api;
  /** @type {Feed<Savings>} */
  #savings;
  /** @type {number | undefined} The series' revision when the replay was asked for. */
  #revision;

  /**
   * @param {SeriesApi} api
   * @param {AbortSignal} signal
   */
  constructor(api, signal) {
    this.#api = api;
    this.#savings = new Feed(signal);
  }

  /** @param {Series} series */
  view({ revision }) {
    const replay = () => {
      this.#revision = revision;
      redraw();
    };
    const isAsked = this.#revision !== undefined;
    const offer = html`
      ${isAsked ? html`<p class="muted">The series has changed since this replay.</p>` : ""}
      <button @click=${replay}>Replay the history</button>`;
    const content = html`
      <p class="muted">
        Maps earlier samples again, each as if it were new, and counts the readings that it takes.
        “No prior” is measuring with no earlier sample to go by.
      </p>
      ${isAsked ? this.#result() : ""}${this.#revision === revision ? "" : offer}`;
    return card("What the series saves", content);
  }

  #result() {
    const savings = this.#savings.want([this.#revision], () => this.#api.savings());
    const { currentError: error, isCurrent } = this.#savings;
    if (error && !(error instanceof RequestError && error.status === STILL_REPLAYING))
      return trouble(error);
    if (!savings || !isCurrent) return placeholder("Replaying the history…");
    return html`<p class="value" role="status">${conclusion(savings)}</p>${chart(drawSavings, savings)}`;
  }
}

/**
 * How soon each way gets down to the error that no prior ends with. No prior may itself get there
 * well before its last reading, so crediting it with all of them would overstate the saving.
 * @param {Savings} savings
 */
function conclusion({ samples, steps }) {
  const last = steps[steps.length - 1];
  const [series, plan, alone] = WAYS.map(({ key }) => {
    const count = steps.find((step) => step[key] <= last.no_prior)?.readings;
    if (count === undefined) return `over ${formatCount(last.readings, "reading")}`;
    return formatCount(count, "reading");
  });
  const { share } = formatFineShare(last.no_prior);
  return `On ${formatCount(samples, "sample")}, getting down to ${share} of the sites wrong took ${series} with the series, ${plan} with its fixed plan, and ${alone} with no prior.`;
}

/**
 * @param {number} width
 * @param {Savings} savings
 */
function drawSavings(width, { steps }) {
  const errors = steps.flatMap((step) => WAYS.map(({ key }) => step[key]));
  const frame = makeFrame(
    { name: "Readings", extent: [0, steps[steps.length - 1].readings], isWhole: true },
    { ...shareDimension(errors), name: "Sites wrong" },
    { width, height: HEIGHT },
  );
  const curves = WAYS.map(({ key, style }) =>
    line(
      frame,
      steps.map((step) => [step.readings, step[key]]),
      style,
    ),
  );
  return html`
    ${framed(frame, "Share of the sites mapped wrongly, against readings", svg`${gridLines(frame)}${curves}`)}
    ${legend(WAYS.map(({ style, meaning }) => lineEntry(style, meaning)))}`;
}
