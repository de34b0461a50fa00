/** @file A campaign's data, kept up to date by its events. While none comes, nothing is requested. */

/** @import { Campaign, Observation, Status, Suggestion } from "../api/types.js" */

import { CampaignApi } from "../api/campaigns.js";
import { follow } from "../api/events.js";
import { Feed } from "../ui/feed.js";
import { redraw } from "../ui/screen.js";

/** @type {never[]} One list for "not loaded yet", so that charts see no change in it. */
const NONE = [];

/** What the server last said of a campaign. */
export class LiveCampaign {
  /** @type {Status | undefined} */
  #status;
  /** A server that is met again may hold other data under the same revision, as after a restore. */
  #connections = 0;
  /** @type {Feed<Campaign>} */
  #campaign;
  /** @type {Feed<Observation[]>} */
  #observations;
  /** @type {Feed<Suggestion[]>} */
  #suggestions;
  /** @type {Feed<Suggestion[]>} */
  #failures;
  /** Whether a change on the server would be heard of. */
  isConnected = false;
  /** @type {Error | undefined} Why no events are coming. */
  error;
  /** @type {number | undefined} When they stopped. */
  lostAt;

  /**
   * @param {string} id
   * @param {AbortSignal} signal Ends the updates.
   */
  constructor(id, signal) {
    this.api = new CampaignApi(id);
    this.signal = signal;
    this.#campaign = new Feed(signal);
    this.#observations = new Feed(signal);
    this.#suggestions = new Feed(signal);
    this.#failures = new Feed(signal);
    this.feeds = [this.#campaign, this.#observations, this.#suggestions, this.#failures];
    follow(
      this.api.path,
      signal,
      (status) => this.#hear(status),
      (cause) => this.#lose(cause),
    );
  }

  /** @returns {Campaign | undefined} Its settings with its latest status. */
  get campaign() {
    const settings = this.#campaign.value;
    return settings && /** @type {Campaign} */ ({ ...settings, ...this.#status });
  }

  get observations() {
    return this.#observations.value ?? NONE;
  }

  /** The open ones. */
  get suggestions() {
    return this.#suggestions.value ?? NONE;
  }

  /** The suggestions that gave no reading. */
  get failures() {
    return this.#failures.value ?? NONE;
  }

  /** Names the last fit: what is drawn from a fit is read again when this changes. */
  get fit() {
    return [this.#connections, this.#status?.fitted_revision];
  }

  /** @param {Status} status */
  #hear(status) {
    if (!this.isConnected) this.#connections++;
    [this.#status, this.isConnected, this.error, this.lostAt] = [
      status,
      true,
      undefined,
      undefined,
    ];
    const { api } = this;
    const { revision, sequence, open_suggestions } = status;
    this.#campaign.want([this.#connections, revision], () => api.read());
    this.#observations.want([this.fit, revision], () => api.observations());
    this.#suggestions.want([this.#connections, sequence, open_suggestions], () =>
      api.suggestions("open"),
    );
    this.#failures.want([this.#connections, sequence], async () => {
      const lists = await Promise.all([api.suggestions("retry"), api.suggestions("unreachable")]);
      return d3.sort(lists.flat(), ({ id }) => id);
    });
    redraw();
  }

  /** @param {Error | undefined} cause */
  #lose(cause) {
    this.isConnected = false;
    this.error = cause ?? this.error;
    if (this.#status) this.lostAt ??= Date.now();
    redraw();
  }
}
