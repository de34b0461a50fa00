import type { Axis, Cells, HiddenSpot } from "../api/types.js";
import type { Layer } from "./layer.js";
import type { Layout } from "./layout.js";
import type { Section } from "./section.js";

/** What a map says of its cells, whichever kind of campaign it is from. */
export interface Surface {
  cells: Cells;
  /** The quantity that is compared with `edges`. */
  name: string;
  unit?: string | null;
  values: number[];
  isLog: boolean;
  /** Whether readings are of this same quantity. */
  isMeasured: boolean;
  /** How readings are told apart by their values. Each is of exactly one kind. */
  readingKinds: { meaning: string; colour?: string; holds: (value: number) => boolean }[];
  /** The widest gap between readings. */
  gap?: HiddenSpot;
  /** Whether the axes may be lengths, which must then be drawn to one scale. */
  mayBeSpatial: boolean;
  /** How much a cell matters: where several fall on one spot, the highest is shown. */
  rank: (cell: number) => number;
  /** Where the boundary runs, from the lowest. */
  edges: number[];
  edgeName: string;
  /** What the values may well be. */
  band?: (cell: number) => [low: number, high: number];
  prior?: number[] | null;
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
