/** @file The small maps of samples: a scan's readings, or the fitted map of a campaign. */

/** @import { SeriesApi } from "../api/series.js" */
/** @import { LevelSet, Sample, SampleReadings, Series } from "../api/types.js" */
/** @import { Thumbnail } from "../map/thumbnail.js" */

import { CampaignApi } from "../api/campaigns.js";
import { Queue } from "../api/pace.js";
import { outcomesOf, targetOf } from "../campaign/outcomes.js";
import { legend } from "../chart/legend.js";
import { chart } from "../chart/responsive.js";
import { classesOf, sideOfResult, sidesOf } from "../level-set/sides.js";
import { levelSetSurface } from "../level-set/surface.js";
import { freeAxes, isCategoryAxis } from "../map/axis.js";
import { COLOURS, classLayer } from "../map/layer.js";
import { drawThumbnail, layOutThumbnail } from "../map/thumbnail.js";
import { Feed } from "../ui/feed.js";
import { sentence } from "../ui/format.js";
import { html } from "../ui/screen.js";
import { sampleName } from "./words.js";

/** A browser has six connections to a server, and the rest of the page needs some. */
const LOADS_AT_ONCE = 3;
const FIELDS = "points,mean,sd,probability,class";

/** @typedef {Thumbnail & { target: string }} SampleMap With the target that it is coloured by. */

/** Loads the maps that are on the screen, and forgets the others. */
export class SampleMaps {
  #api;
  #signal;
  #queue = new Queue(LOADS_AT_ONCE);
  /** @type {Map<string, { feed: Feed<SampleMap>, signal: AbortSignal, drop: () => void }>} */
  #bySample = new Map();

  /**
   * @param {SeriesApi} api
   * @param {AbortSignal} signal
   */
  constructor(api, signal) {
    this.#api = api;
    this.#signal = signal;
  }

  /** @param {Sample[]} samples */
  keepOnly(samples) {
    for (const [id, { drop }] of this.#bySample) {
      if (!samples.some((sample) => sample.id === id)) drop();
    }
  }

  /**
   * @param {Series} series
   * @param {Sample} sample
   */
  view(series, sample) {
    if (sample.readings === 0) return html`<p class="small-map muted">No readings</p>`;
    const { feed, signal } = this.#bySample.get(sample.id) ?? this.#add(sample.id);
    // A scan never changes, while a campaign's corrections show in the series' revision.
    const causes = sample.campaign
      ? [series.revision, sample.share, sample.share_interval]
      : [targetOf(series).alone, freeAxes(series)];
    const map = feed.want(causes, () =>
      this.#queue.run(async () => {
        signal.throwIfAborted();
        if (sample.campaign) return fittedMap(new CampaignApi(sample.campaign), feed.value);
        return scannedMap(series, await this.#api.readings(sample.id));
      }),
    );
    if (feed.error) return html`<p class="small-map error">${sentence(feed.error.message)}</p>`;
    if (!map) return html`<p class="small-map muted">Drawing the map…</p>`;
    return html`
      <div class="small-map">${chart(drawThumbnail, map, `Map of ${sampleName(sample)}`)}</div>
      ${map.target === targetOf(series).alone ? "" : html`<p class="muted">Its own target: ${map.target}</p>`}`;
  }

  /** @param {string} id */
  #add(id) {
    const shown = new AbortController();
    const signal = AbortSignal.any([this.#signal, shown.signal]);
    const drop = () => {
      shown.abort();
      this.#bySample.delete(id);
    };
    const entry = { feed: /** @type {Feed<SampleMap>} */ (new Feed(signal)), signal, drop };
    this.#bySample.set(id, entry);
    return entry;
  }
}

/**
 * What the colours and the directions of a series' small maps mean.
 * @param {Series} series
 */
export function sampleMapKey(series) {
  const sides = sidesOf(outcomesOf(series));
  const guesses = Uint8Array.from(sides, (_, index) => sides.length + index);
  const [across, up, ...hidden] = freeAxes(series);
  const directions = `${across.name} across${up ? `, ${up.name} ${up.letters ? "down" : "up"}` : ""}`;
  const depth =
    hidden.length > 0
      ? `; the target shows if it is met at any ${hidden.map(({ name }) => name).join(", ")}`
      : "";
  return legend([classLayer(classesOf(sides), guesses).key, html`<li>${directions}${depth}</li>`]);
}

/**
 * A campaign keeps its own settings, whatever becomes of its series'.
 * @param {CampaignApi} api
 * @param {SampleMap | undefined} last
 * @returns {Promise<SampleMap>}
 */
async function fittedMap(api, last) {
  const campaign = /** @type {LevelSet} */ (await api.read());
  const { cells, layers, rank } = levelSetSurface(campaign, await api.map([["fields", FIELDS]]));
  return {
    layout: layOutThumbnail(cells.points, freeAxes(campaign), last?.layout),
    layer: layers.Class(),
    rank,
    isWhole: true,
    target: targetOf(campaign).alone,
  };
}

/**
 * @param {Series} series
 * @param {SampleReadings} scan
 * @returns {SampleMap}
 */
function scannedMap(series, scan) {
  const axes = freeAxes(series);
  const missing = axes.find(({ name }) => !(name in scan.points));
  if (missing) throw new Error(`Its readings have no ${missing.name}.`);
  // A label that the domain lacks has no place on the map.
  const labelled = axes.filter(isCategoryAxis);
  const placed = d3
    .range(scan.points[axes[0].name].length)
    .filter((row) =>
      labelled.every(({ name, values }) => values?.includes(scan.points[name][row])),
    );
  const outcomes = outcomesOf(series);
  const sides = sidesOf(outcomes);
  const kindOf = Uint8Array.from(
    placed,
    (row) => sideOfResult(outcomes, resultAt(scan, row)) ?? sides.length,
  );
  const fills = [...sides, { name: "on neither side", colour: COLOURS.grey }].map(
    ({ name, colour }) => ({ meaning: name, fill: { colour } }),
  );
  const columns = axes.map(({ name }) => [name, d3.permute(scan.points[name], placed)]);
  return {
    layout: layOutThumbnail(Object.fromEntries(columns), axes),
    layer: classLayer(fills, kindOf),
    rank: (cell) => (sides[kindOf[cell]]?.isTarget ? 1 : 0),
    isWhole: false,
    target: targetOf(series).alone,
  };
}

/**
 * @param {SampleReadings} scan
 * @param {number} row
 */
function resultAt({ values }, row) {
  if (Array.isArray(values)) return { value: values[row] };
  const named = Object.entries(values).map(([name, column]) => [name, column[row]]);
  return { values: Object.fromEntries(named) };
}
