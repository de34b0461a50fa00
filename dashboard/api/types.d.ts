/**
 * Names for the API's types, which `npm run types` generates from `openapi/openapi.json`. A field
 * is restated only where the dashboard knows more of it than the document can say.
 */

import type { components } from "openapi";

type Api = components["schemas"];
/** A type with some of its own fields narrowed. */
type With<
  Type,
  Fields extends { [Key in keyof Fields]: Key extends keyof Type ? unknown : never },
> = Omit<Type, keyof Fields> & Fields;
/** A type with some fields that the request has asked for. */
type Having<Type, Keys extends keyof Type> = Type & { [Key in Keys]-?: NonNullable<Type[Key]> };

export type Coordinate = Api["Coordinate"];
export type Point = Record<string, Coordinate>;
export type Interval = [number, number];
type Located<Type extends { point: unknown }> = Omit<Type, "point"> & { point: Point };

export type Axis = Api["AxisSpec"];
export type Side = Api["Side"];
export type Reading = Api["Reading"];
/** What was read at a point: one value, or several by name. */
export type Result = { value?: Reading | null; values?: Record<string, Reading | null> | null };
/** A campaign's only outcome may have no name. */
export type Outcome = Having<Api["Rule"], "threshold" | "side"> & { name?: string };
export type Stop = Api["Stop"];
export type StopReason = Api["StopReason"];
export type Status = Api["Status"];

export type HiddenSpot = With<Api["HiddenSpot"], { center: Point }>;
export type LevelSetSummary = With<
  Extract<Api["Summary"], Api["LevelSetFigures"]>,
  {
    target_share_interval?: Interval | null;
    target_area_interval?: Interval | null;
    expected_f1_interval: Interval;
    hidden_spot: HiddenSpot;
  }
>;
export type CalibrationFigures = Api["CalibrationFigures"];
export type CalibrationSummary = Extract<Api["Summary"], CalibrationFigures>;
export type LevelSet = With<
  Extract<Api["Campaign"], { kind: "level_set" }>,
  { summary?: LevelSetSummary | null }
>;
export type Calibration = With<
  Extract<Api["Campaign"], { kind: "calibration" }>,
  { summary?: CalibrationSummary | null }
>;
export type Campaign = LevelSet | Calibration;
export type Progress = With<Api["Progress"], { summary: LevelSetSummary }>;

export type Sample = With<Api["Sample"], { share_interval?: Interval | null }>;
export type SampleReadings = Api["SampleReadings"];
export type Series = With<Api["Series"], { samples?: Sample[] | null }>;
export type FixedPlan = Api["FixedPlan"];
export type Savings = Api["Savings"];

export type Suggestion = Located<Api["Suggestion"]>;
export type Observation = Located<Api["Observation"]>;
export type TellEntry = With<Api["TellEntry"], { point?: Point; values?: Result["values"] }>;
export type Asked = Api["Asked"];
export type Told = Api["Told"];

/** A value for each cell. */
export type Column<Value = number> = ArrayLike<Value> & Iterable<Value>;
/** An answer as `readColumns` gives it. */
type InColumns<Type> = Type extends (infer Value)[]
  ? Column<Value>
  : { [Key in keyof Type]: InColumns<Type[Key]> };

export type Cells = Having<InColumns<Api["Map"]>, "points">;
export type Estimates = Having<
  InColumns<Api["Estimates"]>,
  "mean" | "sd" | "probability" | "class"
>;
export type LevelSetMap = With<
  Having<Cells, "probability" | "class">,
  { outcomes?: Record<string, Estimates>; limiting?: Column<string> }
>;
export type Boundary = Api["Boundary"];
/** Its `mean` is the implausibility. */
export type RuledOutMap = Having<Cells, "mean" | "class" | "cutoff">;
export type Posterior = Api["PosteriorBody"];
export type Prediction = Api["ExperimentPrediction"];

export type Inspection = With<Api["Inspection"], { preview: Located<Api["PreviewRow"]>[] }>;
export type Conflict = Api["Conflict"];
export type Choice = Api["Choice"];
export type Problem = Api["Problem"];
