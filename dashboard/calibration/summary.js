/** @file The headline figures of a calibration, its advice on stopping, and its flags. */

/** @import { Calibration, CalibrationFigures, CalibrationSummary, Posterior } from "../api/types.js" */

import { advice } from "../campaign/advice.js";
import { stopWords } from "../campaign/words.js";
import { axisTitle } from "../map/axis.js";
import { formatCount, formatEstimate, formatNumber, formatRange } from "../ui/format.js";
import { figures, notice } from "../ui/parts.js";
import { formatShare } from "../ui/share.js";

const MOST_HEADLINED = 3;
/** Above this, the sampler's chains have not mixed. */
const WORST_R_HAT = 1.05;
const UNFINISHED = "The answer is not final: more runs would change it.";

/**
 * @param {Calibration} campaign
 * @param {CalibrationSummary} summary
 * @param {Posterior | undefined} posterior
 */
export function calibrationFigures(
  { observation_count, budget, domain, experiments },
  { best_discrepancy },
  posterior,
) {
  const parameters = Object.entries(posterior?.parameters ?? {}).slice(0, MOST_HEADLINED);
  const modes = posterior?.modes ?? [];
  const chiSquared = posterior?.best?.chi_squared;
  const measured = d3.sum(experiments, ({ observed }) => d3.count(observed ?? []));
  return figures([
    {
      label: "Runs",
      value: String(observation_count),
      note: budget == null ? "of the simulator" : `of a budget of ${budget}`,
    },
    chiSquared == null
      ? {
          label: "Best discrepancy",
          value: best_discrepancy == null ? "–" : formatNumber(best_discrepancy),
          note: "squared distance from the data",
        }
      : {
          label: "Best χ²",
          value: formatNumber(chiSquared),
          note: `over ${formatCount(measured, "measured value")}`,
        },
    ...parameters.map(([name, { mean, sd, interval }]) => {
      const label = axisTitle(name, domain?.axes);
      if (modes.length <= 1)
        return { label, value: formatEstimate(mean, sd), note: `95%: ${formatRange(interval)}` };
      // The mean of several regions may lie where nothing fits.
      const means = modes.map((mode) => formatEstimate(mode.mean[name], mode.sd[name]));
      if (new Set(means).size === 1) return { label, value: means[0], note: "in every region" };
      const value =
        means.slice(0, MOST_HEADLINED).join(" or ") + (means.length > MOST_HEADLINED ? " …" : "");
      return { label, value, note: `in separate regions of ${shares(modes)}` };
    }),
  ]);
}

/** @param {Posterior["modes"]} modes */
function shares(modes) {
  return new Intl.ListFormat("en-GB").format(modes.map(({ share }) => formatShare(share)));
}

/** @param {CalibrationSummary} summary */
export function calibrationAdvice(summary) {
  const { stop, emulator_limited } = summary;
  const { headline, detail } = stopWords(stop) ?? { headline: "Keep running", detail: "" };
  return advice(summary, {
    headline,
    detail: emulator_limited ? `${detail} ${UNFINISHED}` : detail,
  });
}

/**
 * Reasons to doubt what one experiment says alone, which the campaign's own advice does not cover.
 * @param {Posterior} posterior
 */
export function flagsAlone(posterior) {
  return [
    posterior.emulator_limited
      ? notice("warning", "Too few runs for this experiment", UNFINISHED)
      : "",
    calibrationFlags(posterior, posterior),
  ];
}

/**
 * Reasons to doubt the answer.
 * @param {CalibrationFigures} figures
 * @param {Posterior | undefined} posterior
 */
export function calibrationFlags({ at_bounds, experiments_disagree, no_fit }, posterior) {
  const { parameters = {}, modes = [], approximate = false } = posterior ?? {};
  const isUnmixed = Object.values(parameters).some(({ r_hat }) => r_hat > WORST_R_HAT);
  /** @type {[isRaised: boolean, headline: string, detail: string][]} */
  const flags = [
    [
      no_fit,
      "No parameters explain the data",
      "Even the best miss it by more than its noise allows.",
    ],
    [
      experiments_disagree,
      "The experiments disagree",
      "They ask for different parameters, so look at each alone.",
    ],
    [
      at_bounds.length > 0,
      "The posterior presses on a bound",
      `See ${at_bounds.join(", ")}. Widen the bound, unless it is physical.`,
    ],
    [
      modes.length > 1,
      `${formatCount(modes.length, "separate region")} fit`,
      `They hold ${shares(modes)} of the probability, and each is listed under Parameters.`,
    ],
    [
      isUnmixed,
      "The sampler has not mixed",
      `An R-hat is above ${WORST_R_HAT}, so distrust the intervals.`,
    ],
    [
      approximate,
      "The posterior is approximate",
      "It rests on discrepancies alone, so its widths are only a guide.",
    ],
  ];
  return flags
    .filter(([isRaised]) => isRaised)
    .map(([, headline, detail]) => notice("warning", headline, detail));
}
