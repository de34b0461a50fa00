import type { Axis, Cells, Column, HiddenSpot, Interval, Result } from "../api/types.js";
import type { SymbolKind } from "../chart/marks.js";
import type { Layer } from "./layer.js";
import type { Layout } from "./layout.js";
import type { Section } from "./section.js";

/** A number for each cell, and the levels at which the boundary runs through them. */
export type Divide = { values: Column; edges: number[] };

/** What a map says of its cells, whichever kind of campaign it is from. */
export interface Surface {
  cells: Cells;
  /** The name of the outcome, if it is one of several that is shown by itself. */
  outcome?: string;
  /** The quantity that is compared with `edges`. */
  name: string;
  unit?: string | null;
  values: Column;
  isLog: boolean;
  /** All that the values could be, if they have bounds. */
  extent?: Interval;
  label?: (value: number) => string;
  /** A reading on the scale of `values`, if it is of this same quantity. */
  heightOf?: (reading: Result) => number;
  /** How readings are told apart. One that is of no kind says nothing of this surface. */
  readingKinds: {
    meaning: string;
    colour?: string;
    symbol?: SymbolKind;
    holds: (reading: Result) => boolean;
  }[];
  /** A reading in words. */
  quote: (reading: Result) => string;
  /** The widest gap between readings. */
  gap?: HiddenSpot;
  /** Whether the axes may be lengths, which must then be drawn to one scale. */
  mayBeSpatial: boolean;
  /** How much a cell matters: where several fall on one spot, the highest is shown. */
  rank: (cell: number) => number;
  /** Where the boundary runs, from the lowest. */
  edges: number[];
  edgeName: string;
  /** What the best guess follows, where that is not `values` against `edges`. */
  divide?: Divide;
  /** What the values may well be. */
  band?: (cell: number) => [low: number, high: number];
  prior?: Column | null;
  /** The colourings by name, the classes first. */
  layers: Record<string, () => Layer>;
  /** A cell's figures, in words. */
  describe: (cell: number) => [label: string, text: string][];
}

/** A surface on one section of its domain, ready to draw. */
export interface Scene {
  surface: Surface;
  /** All of the domain's. */
  axes: Axis[];
  section: Section;
  /** What was asked of the server for this section. */
  query: string[][];
  layout: Layout;
}
