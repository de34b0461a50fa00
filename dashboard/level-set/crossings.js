/** @file The card that says where the boundary crosses one axis, such as the least voltage at each frequency. */

/** @import { Axis, Boundary, LevelSet } from "../api/types.js" */
/** @import { LiveCampaign } from "../campaign/live.js" */
/** @import { Pair, Span } from "../chart/marks.js" */
/** @import { Scene } from "../map/surface.js" */

import { formatCoordinate, formatPoint } from "../campaign/points.js";
import { nameOf } from "../campaign/words.js";
import { framed, gridLines, makeFrame } from "../chart/frame.js";
import { areaEntry, legend, symbolEntry } from "../chart/legend.js";
import { symbols, whiskers } from "../chart/marks.js";
import { chart } from "../chart/responsive.js";
import { savingAs } from "../files/save.js";
import { dimensionOf } from "../map/layout.js";
import { Feed } from "../ui/feed.js";
import { formError, picker } from "../ui/form.js";
import { formatCount, formatEstimate, titled } from "../ui/format.js";
import { card, placeholder, table } from "../ui/parts.js";
import { html, svg } from "../ui/screen.js";

const HEIGHT = 300;
const MOST_ROWS = 200;
const SETTING_DIGITS = 6;

/** @typedef {{ boundary: Boundary, scene: Scene, query: string[][] }} Crossings */

/** The crossings on the slice that the map shows. They are worked out only once an axis is chosen. */
export class CrossingsPanel {
  #live;
  /** @type {string | undefined} Until the user has chosen, a monotonic axis is, or the only one. */
  #along;
  /** @type {Feed<Crossings | undefined>} */
  feed;

  /** @param {LiveCampaign} live */
  constructor(live) {
    this.#live = live;
    this.feed = new Feed(live.signal);
  }

  /**
   * @param {LevelSet} campaign
   * @param {Scene | undefined} scene
   */
  view(campaign, scene) {
    const axes = scene && campaign.observation_count > 0 ? axesWithLines(scene) : [];
    const usual = axes.find(({ monotonic }) => monotonic || scene?.section.drawn.length === 1);
    const along = this.#along === undefined ? usual : axes.find(({ name }) => name === this.#along);
    const query = scene && along && [["along", along.name], ...scene.query];
    const found = this.feed.want(
      query ? [this.#live.fit, query, scene.section.drawn] : [],
      async () =>
        scene && query && { boundary: await this.#live.api.boundary(query), scene, query },
    );
    if (axes.length === 0) return "";
    const onChoose = (/** @type {string} */ name) => {
      this.#along = name;
    };
    /** @type {[string, string][]} */
    const options = axes.map(({ name }) => [name, name]);
    const choice = picker("Along", [["", "choose an axis"], ...options], {
      chosen: along?.name ?? "",
      onChoose,
    });
    const isOfChoice = found && String(found.query) === String(query);
    const content = isOfChoice
      ? this.#crossings(campaign, found)
      : placeholder("Finding the crossings…");
    return card(
      "Boundary along an axis",
      query && !this.feed.error ? content : "",
      html`<div class="inline">${choice}</div>`,
    );
  }

  /**
   * @param {LevelSet} campaign
   * @param {Crossings} found
   */
  #crossings(campaign, found) {
    const { scene, query } = found;
    const save = savingAs(`${nameOf(campaign)} boundary.csv`, () =>
      this.#live.api.file(`boundary.csv?${new URLSearchParams(query)}`),
    );
    const held = Object.fromEntries([...scene.section.held].map(([{ name }, at]) => [name, at]));
    const notes = [
      scene.section.held.size > 0 ? `At ${formatPoint(held, scene.axes)}.` : "",
      campaign.outcomes ? "It is of all outcomes together." : "",
    ];
    const figures =
      scene.section.drawn.length === 1
        ? crossingTable(found)
        : html`${chart(drawCrossings, found)}<details><summary>As a table</summary>${crossingTable(found)}</details>`;
    return html`
      ${figures}
      <form class="row" @submit=${save}>
        <button>Save the crossings</button><span class="muted">${notes.join(" ").trim()}</span>${formError}
      </form>`;
  }
}

/**
 * The drawn axes that have two ends, and along which cells lie in lines.
 * @param {Scene} scene
 */
function axesWithLines({ layout: { spreads, grid, isPlate, isProjected } }) {
  if (isPlate || isProjected || (spreads.length > 1 && !grid)) return [];
  return spreads
    .filter(({ axis, isCategory, levels }) => !isCategory && !axis.period && levels.length > 1)
    .map(({ axis }) => axis);
}

/**
 * @param {number} width
 * @param {Crossings} found
 */
function drawCrossings(width, { boundary, scene }) {
  const { along, points, crossing, lower, upper, target, sure } = boundary;
  const [setting, crossed] = d3.sort(scene.layout.spreads, ({ axis }) => axis.name === along);
  const [across, up] = [setting, crossed].map((spread) => dimensionOf(spread, true));
  const frame = makeFrame(across, up, { width, height: HEIGHT });
  const places = points[setting.axis.name].map(setting.toNumber);
  /** @type {Span[]} */
  const spans = places.flatMap((at, row) =>
    crossing[row] === null && sure[row]
      ? []
      : [[at, lower[row] ?? up.extent[0], upper[row] ?? up.extent[1]]],
  );
  /** @type {Pair[]} */
  const pairs = places.flatMap((at, row) => (crossing[row] === null ? [] : [[at, crossing[row]]]));
  const sides = new Set(target.filter((_, row) => crossing[row] !== null));
  const meaning = sides.size === 1 ? `crossing, with the target ${[...sides]} it` : "crossing";
  const thickness = Math.min(0.8 * (frame.plot.width / setting.levels.length), 14);
  const marks = svg`
    ${gridLines(frame)}<g stroke-width=${thickness}>${whiskers(frame, spans, "interval")}</g>
    ${symbols(frame, pairs, "dot")}`;
  return html`
    ${framed(frame, `Crossings of ${up.name} for each ${across.name}`, marks)}
    ${legend([symbolEntry("dot", meaning), areaEntry("band", "where it likely lies (90%)")])}`;
}

/** @param {Crossings} found */
function crossingTable({ boundary, scene }) {
  const { along, points, crossing, target, sure } = boundary;
  const isFree = (/** @type {Axis} */ { name }) => new Set(points[name]).size > 1;
  const settings = scene.axes.filter((axis) => axis.name !== along && isFree(axis));
  const rows = d3.range(Math.min(crossing.length, MOST_ROWS)).map((row) => {
    const [at, range] = crossingWords(boundary, row);
    const cells = settings.map((axis) => {
      const level = points[axis.name][row];
      const rounded = typeof level === "string" ? level : Number(level.toPrecision(SETTING_DIGITS));
      return html`<td>${formatCoordinate(axis.step || axis.values ? level : rounded, axis)}</td>`;
    });
    return html`<tr>${cells}<td class="value">${at}</td><td>${range}</td><td>${sure[row] ? "" : "probably "}${target[row]}</td></tr>`;
  });
  const crossed = scene.axes.filter(({ name }) => name === along);
  const headings = [...settings, ...crossed].map(({ name, unit }) => titled(name, unit));
  const rest = crossing.length - rows.length;
  return html`
    ${table("Crossings", [...headings, "Likely", "The target lies"], rows)}
    ${rest > 0 ? html`<p class="muted">The file has ${formatCount(rest, "more row")}.</p>` : ""}`;
}

/**
 * A crossing and its interval, to the digits that the interval allows.
 * @param {Boundary} boundary
 * @param {number} row
 */
function crossingWords({ crossing, lower, upper }, row) {
  const figures = [crossing[row], lower[row], upper[row]];
  const [least = 0, most = 0] = d3.extent(figures, (figure) => figure);
  const doubt = most - least || Math.abs(most) / 10;
  const [at, low, high] = figures.map((figure) =>
    figure === null ? "" : formatEstimate(figure, doubt),
  );
  const open = (low && `${low} or more`) || (high && `${high} or less`);
  const range = low && high ? `${low} to ${high}` : open || (at && "anywhere");
  return at ? [at, range] : ["none", range && `if any, ${range}`];
}
