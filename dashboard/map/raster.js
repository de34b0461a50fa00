/** @file Paints cells on a canvas. The work grows with the pixels, hardly with the cells. */

/** @import { Frame } from "../chart/frame.js" */
/** @import { Layer } from "./layer.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Spots } from "./cursor.js" */

import { levelFinder, NO_CELL } from "./layout.js";

/** Canvas pixels to one of the page. */
const DENSITY = 2;
const STRIPE_PERIOD = 14;
const STRIPE_WIDTH = 4;

/**
 * The cell under each pixel of a grid's plot, row by row.
 * @param {Frame} frame
 * @param {Layout["spreads"]} spreads
 * @param {Int32Array} grid
 */
export function gridTiles({ x, y, plot }, [across, up], grid) {
  const columns = levelsByPixel(across, x, plot.left, plot.width);
  const rows = levelsByPixel(up, y, plot.top, plot.height);
  const tiles = new Int32Array(columns.length * rows.length);
  let pixel = 0;
  for (const row of rows) {
    for (const column of columns) tiles[pixel++] = grid[column * up.levels.length + row];
  }
  return tiles;
}

/**
 * @param {Layout["spreads"][0]} spread
 * @param {Frame["x"]} scale
 * @param {number} start
 * @param {number} length
 */
function levelsByPixel(spread, { valueAt }, start, length) {
  const levelOf = levelFinder(spread);
  return new Int32Array(DENSITY * length).map((_, pixel) =>
    levelOf(valueAt(start + (pixel + 0.5) / DENSITY)),
  );
}

/**
 * The cell that is painted at a position of the chart, if any.
 * @param {Frame} frame
 * @param {Int32Array} tiles
 * @param {number} left
 * @param {number} top
 */
export function tileAt({ plot }, tiles, left, top) {
  const [column, row] = [left - plot.left, top - plot.top].map((at) => Math.floor(DENSITY * at));
  const width = DENSITY * plot.width;
  const cell = column >= 0 && column < width ? tiles[row * width + column] : undefined;
  return cell === NO_CELL ? undefined : cell;
}

/**
 * @param {Frame} frame
 * @param {Layout["spreads"]} spreads
 * @returns {Spots}
 */
export function spotsOn({ x, y }, [across, up]) {
  return {
    x: across.values.map((value) => x.place(value)),
    y: up.values.map((value) => y.place(value)),
  };
}

/**
 * The cell under each pixel of a plot of scattered cells: the nearest within `radius`, and of
 * those on one spot the first.
 * @param {Frame} frame
 * @param {Spots} spots
 * @param {number} radius
 */
export function spotTiles({ plot }, spots, radius) {
  const [width, height, reach] = [plot.width, plot.height, radius].map(
    (length) => DENSITY * length,
  );
  const tiles = new Int32Array(width * height).fill(NO_CELL);
  const nearest = new Float64Array(width * height).fill(reach ** 2);
  for (let cell = 0; cell < spots.x.length; cell++) {
    const [x, y] = [DENSITY * (spots.x[cell] - plot.left), DENSITY * (spots.y[cell] - plot.top)];
    for (let row = Math.max(0, Math.ceil(y - reach)); row < Math.min(height, y + reach); row++) {
      for (
        let column = Math.max(0, Math.ceil(x - reach));
        column < Math.min(width, x + reach);
        column++
      ) {
        const pixel = row * width + column;
        const distance = (column - x) ** 2 + (row - y) ** 2;
        if (distance < nearest[pixel]) {
          tiles[pixel] = cell;
          nearest[pixel] = distance;
        }
      }
    }
  }
  return tiles;
}

/**
 * A canvas that covers the frame's plot.
 * @param {Frame} frame
 * @param {Int32Array} tiles
 * @param {Layer} layer
 */
export function paint({ plot }, tiles, { fills, fillOf }) {
  const image = new ImageData(DENSITY * plot.width, DENSITY * plot.height);
  const pixels = new Uint32Array(image.data.buffer);
  const grounds = pack(fills.map(({ colour }) => colour));
  const stripes = pack(fills.map(({ colour, stripe }) => stripe ?? colour));
  const { width, height } = image;
  fillPixels(pixels, width, tiles, fillOf, grounds, stripes);
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  for (const [side, length] of Object.entries(plot)) canvas.style.setProperty(side, `${length}px`);
  return canvas;
}

/**
 * @param {Uint32Array} pixels
 * @param {number} width
 * @param {Int32Array} tiles
 * @param {Uint8Array} fillOf
 * @param {Uint32Array} grounds
 * @param {Uint32Array} stripes
 */
function fillPixels(pixels, width, tiles, fillOf, grounds, stripes) {
  for (let row = 0, pixel = 0; pixel < pixels.length; row++) {
    for (let column = 0; column < width; column++, pixel++) {
      const cell = tiles[pixel];
      const colours = (row + column) % STRIPE_PERIOD < STRIPE_WIDTH ? stripes : grounds;
      if (cell !== NO_CELL) pixels[pixel] = colours[fillOf[cell]];
    }
  }
}

/**
 * Colours as the pixels of an image hold them.
 * @param {string[]} colours
 */
function pack(colours) {
  const channels = colours
    .map((colour) => d3.rgb(colour))
    .flatMap(({ r, g, b, opacity }) => [r, g, b, 255 * opacity]);
  return new Uint32Array(Uint8ClampedArray.from(channels).buffer);
}
