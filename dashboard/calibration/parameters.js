/** @file The posterior of each parameter, in figures. */

/** @import { Axis, Posterior } from "../api/types.js" */
/** @import { Column } from "../ui/parts.js" */

import { axisTitle } from "../map/axis.js";
import { formatEstimate, formatNumber, formatRange, formatSpread } from "../ui/format.js";
import { records } from "../ui/parts.js";
import { formatShare } from "../ui/share.js";

/**
 * Where several regions fit, each has its own column in place of their common mean.
 * @param {Posterior} posterior
 * @param {Axis[] | undefined} axes
 */
export function parameterTable({ parameters, modes, best }, axes) {
  const regions =
    modes.length > 1
      ? modes.map(({ share, mean, sd }, index) => ({
          heading: `Region ${index + 1} (${formatShare(share)})`,
          cell: (/** @type {string} */ name) => formatSpread(mean[name], sd[name]),
        }))
      : undefined;
  const spreadOf = (/** @type {string} */ name) =>
    Math.min(parameters[name].sd, ...modes.map(({ sd }) => sd[name]));
  /** @type {Column<string>[]} */
  const columns = [
    { heading: "Parameter", style: "value", cell: (name) => axisTitle(name, axes) },
    ...(regions ?? [
      {
        heading: "Mean ± sd",
        cell: (name) => formatSpread(parameters[name].mean, parameters[name].sd),
      },
    ]),
    { heading: "95% interval", cell: (name) => formatRange(parameters[name].interval) },
    {
      heading: "Best run",
      cell: (name) => (best ? formatEstimate(Number(best.point[name]), spreadOf(name)) : ""),
    },
    { heading: "R-hat", style: "muted", cell: (name) => formatNumber(parameters[name].r_hat, 3) },
    {
      heading: "Effective draws",
      style: "muted",
      cell: (name) => Math.round(parameters[name].ess),
    },
  ];
  return records("Posterior", columns, Object.keys(parameters));
}
