/** @file The card that holds a campaign's map, with its choice of layer and section. */

/** @import { Campaign, Column, Coordinate } from "../api/types.js" */
/** @import { LiveCampaign } from "../campaign/live.js" */
/** @import { Guide, Section } from "./section.js" */
/** @import { Scene, Surface } from "./surface.js" */

import { pause } from "../api/pace.js";
import { isPassing } from "../api/request.js";
import { formatPoint } from "../campaign/points.js";
import { chart } from "../chart/responsive.js";
import { Feed } from "../ui/feed.js";
import { changing } from "../ui/form.js";
import { card, placeholder, trouble } from "../ui/parts.js";
import { html } from "../ui/screen.js";
import { axesOf, freeAxes } from "./axis.js";
import { layerOf } from "./colouring.js";
import { layOut } from "./layout.js";
import { pictureOf } from "./picture.js";
import { drawPlane } from "./plane.js";
import { drawProfile } from "./profile.js";
import { sliceQuery } from "./section.js";
import { SectionPicker } from "./section-picker.js";

/**
 * Where a map comes from.
 * @typedef {object} Source
 * @property {unknown[]} settings Those that `load` depends on, which may arrive after their fit.
 * @property {Guide | undefined} guide Needed for more than two axes.
 * @property {string[][]} [view] More of the query that says which cells to map.
 * @property {boolean} [projects] Whether the server looks along the axes that are neither drawn nor held.
 * @property {unknown} [tools] Controls for that.
 * @property {(query: string[][]) => Promise<Surface>} load
 */

/** A campaign's map. */
export class MapPanel {
  #live;
  #picker = new SectionPicker();
  /** @type {Feed<Scene>} */
  feed;
  /** The name of the layer that was chosen last, which not every surface has. */
  #chosenLayer = "";
  /** The name of the one that is shown. */
  layer = "";
  /** @type {string[][]} Says which cells are shown. */
  query = [];

  /** @param {LiveCampaign} live */
  constructor(live) {
    this.#live = live;
    this.feed = new Feed(live.signal);
  }

  /** The map as it is on the screen, as a PNG. */
  picture() {
    const figure = document.querySelector("figure.map:has(canvas)");
    if (!figure) throw new Error("No map is on the screen.");
    return pictureOf(figure);
  }

  /**
   * @param {string} title
   * @param {Campaign} campaign
   * @param {Source} source
   */
  view(title, campaign, source) {
    const axes = freeAxes(campaign);
    const guide = axes.length > 2 ? source.guide : undefined;
    const section =
      axes.length > 2
        ? guide && this.#picker.section(axes, guide)
        : { drawn: axes, held: new Map() };
    const scene = section && this.#sceneOn(section, campaign, source);
    const error = this.#live.error ? undefined : this.feed.error;
    const layers = Object.keys(scene?.surface.layers ?? {});
    const layer = this.#layerAmong(layers);
    this.layer = layer;
    const isOfSection =
      JSON.stringify([scene?.query, scene?.section.drawn]) ===
      JSON.stringify([this.query, section?.drawn]);
    // The last picture would pass for the section that could not be had.
    const isHidden = error && !(isPassing(error) && isOfSection);
    const picture = isHidden ? "" : this.#figure(scene, layer, isOfSection);
    return card(
      title,
      html`${guide && this.#picker.view(axes, guide)}${source.tools}${trouble(error)}${picture}`,
      this.#layerPicker(layers, layer),
    );
  }

  /** @param {string[]} layers */
  #layerAmong(layers) {
    return layers.includes(this.#chosenLayer) ? this.#chosenLayer : layers[0];
  }

  /**
   * @param {Section} section
   * @param {Campaign} campaign
   * @param {Source} source
   */
  #sceneOn(section, campaign, source) {
    const hidden = freeAxes(campaign).filter(({ name }) =>
      [...section.drawn, ...section.held.keys()].every((axis) => axis.name !== name),
    );
    const projected = source.projects ? hidden.map(({ name }) => ["project", name]) : [];
    const query = [...sliceQuery(section), ...projected, ...(source.view ?? [])];
    this.query = query;
    const causes = [this.#live.fit, source.settings, axesOf(campaign), section.drawn, query];
    return this.feed.want(causes, async () => {
      const surface = await source.load(query);
      const hasHiddenAxes = hidden.some(({ name }) => varies(surface.cells.points[name]));
      // Each pass over the cells has a task to itself, so that keys and clicks get through.
      await pause(0);
      const layout = layOut(surface.cells, section.drawn, hasHiddenAxes, this.feed.value?.layout);
      const scene = { surface, axes: axesOf(campaign), section, query, layout };
      await pause(0);
      layerOf(scene, this.#layerAmong(Object.keys(surface.layers)));
      return scene;
    });
  }

  /**
   * @param {Scene | undefined} scene
   * @param {string} layer
   * @param {boolean} isOfSection Whether it shows the section that is chosen now.
   */
  #figure(scene, layer, isOfSection) {
    if (!scene) return placeholder("Drawing the map…");
    const draw = scene.section.drawn.length === 2 ? drawPlane : drawProfile;
    const { observations, suggestions, failures } = this.#live;
    const held = Object.fromEntries([...scene.section.held].map(([{ name }, at]) => [name, at]));
    const notes = [
      scene.surface.outcome ? `Only ${scene.surface.outcome} is shown.` : "",
      scene.section.held.size > 0 ? `At ${formatPoint(held, scene.axes)}.` : "",
      scene.query.some(([name]) => name === "project")
        ? "A cell is ruled out only if it is so for all values of the parameters set to “any”."
        : "",
      scene.layout.isProjected
        ? "Seen along the axes set to “any”: of cells on one spot, the likeliest is shown."
        : "",
      scene.surface.cells.sampled
        ? "The domain is too large to list, so this is a sample of it."
        : "",
    ];
    return html`
      <figure class="map ${isOfSection ? "" : "behind"}">
        ${chart(draw, scene, layer, observations, suggestions, failures)}
        <figcaption class="muted">${notes.join(" ").trim()}</figcaption>
      </figure>`;
  }

  /**
   * @param {string[]} layers
   * @param {string} chosen
   */
  #layerPicker(layers, chosen) {
    const choose = changing((layer) => {
      this.#chosenLayer = layer;
    });
    const option = (/** @type {string} */ layer) => html`
      <label>
        <input type="radio" name="layer" value=${layer} .checked=${layer === chosen} @change=${choose}>
        <span>${layer}</span>
      </label>`;
    return html`<div class="segments" role="radiogroup" aria-label="Layer">${layers.map(option)}</div>`;
  }
}

/** @param {Column<Coordinate>} column */
function varies(column) {
  return d3.some(column, (at) => at !== column[0]);
}
