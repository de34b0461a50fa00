/** @file How each kind of setting is written in a field, and read from one. */

import { parseDecimal, parseSeries } from "../ui/decimal.js";
import { parseShare, percentOf } from "../ui/share.js";

/**
 * @typedef {object} Notation
 * @property {(value: any) => string} write
 * @property {(typed: string) => unknown} read It throws if the text is wrong.
 */

/**
 * The same, where an empty field leaves the setting out.
 * @param {Notation} notation
 * @returns {Notation}
 */
export function optional({ write, read }) {
  return { write, read: (typed) => (typed.trim() === "" ? undefined : read(typed)) };
}

/** @type {Notation} */
export const NAME = {
  write: String,
  read(typed) {
    if (typed.trim() === "") throw new Error("Type a name.");
    return typed.trim();
  },
};

export const TEXT = optional(NAME);

/** @type {Notation} */
export const NEEDED_NUMBER = { write: String, read: parseDecimal };

export const NUMBER = optional(NEEDED_NUMBER);

/** @type {Notation} */
export const NEEDED_COUNT = {
  write: String,
  read(typed) {
    const count = parseDecimal(typed);
    if (!Number.isSafeInteger(count) || count < 0) throw new Error("Type a whole number.");
    return count;
  },
};

export const COUNT = optional(NEEDED_COUNT);

/** A share, typed as a percentage. */
export const SHARE = optional({ write: (share) => String(percentOf(share)), read: parseShare });

/** @type {Notation} Numbers, with null for a gap. */
export const SERIES = {
  write: (/** @type {(number | null)[]} */ values) => values.map((one) => one ?? "-").join("; "),
  read: parseSeries,
};

/** @type {Notation} */
export const NUMBERS = {
  write: SERIES.write,
  read(typed) {
    const numbers = parseSeries(typed);
    if (numbers.includes(null)) throw new Error("This list can have no gap.");
    return numbers;
  },
};

/** @type {Notation} Apart by commas, or a line each, which lets them hold commas. */
export const LABELS = {
  write: (/** @type {string[]} */ labels) =>
    labels.join(labels.some((label) => label.includes(",")) ? "\n" : ", "),
  read: (typed) =>
    typed
      .split(typed.trim().includes("\n") ? "\n" : /[,\t]/)
      .map((label) => label.trim())
      .filter(Boolean),
};
