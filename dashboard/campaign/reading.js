/** @file What an instrument can say: a number, a limit that it lies beyond, or a pass or a fail. */

/** @import { Reading, Result } from "../api/types.js" */

import { parseDecimal } from "../ui/decimal.js";
import { formatExact, withUnit } from "../ui/format.js";

const LIMIT = /^([<≤＜>≥＞]=?)\s*(.*)$/s;

/** @typedef {"number" | "under" | "over" | "pass" | "fail"} Form */

/**
 * @param {Reading} reading
 * @returns {{ form: Form, number: number }} A limit's own number, 1 for a pass and 0 for a fail.
 */
export function partsOf(reading) {
  if (typeof reading === "number") return { form: "number", number: reading };
  if (typeof reading === "boolean") return { form: reading ? "pass" : "fail", number: +reading };
  const [, sign = "", digits] = LIMIT.exec(reading) ?? [];
  return { form: /[<≤＜]/.test(sign) ? "under" : "over", number: Number(digits) };
}

/**
 * A typed number, or a limit with the digits that it was typed with.
 * @param {string} typed
 * @throws {Error} If it is neither.
 */
export function parseReading(typed) {
  const [, sign, digits] = LIMIT.exec(typed.trim()) ?? [];
  if (!sign) return parseDecimal(typed);
  if (!/\d/.test(digits)) throw new Error(`Type the limit as a number, like ${sign}5.`);
  parseDecimal(digits);
  return sign + digits.replace(",", ".").replaceAll("−", "-");
}

/**
 * @param {Reading} reading
 * @param {string | null} [unit]
 */
export function formatReading(reading, unit) {
  return typeof reading === "boolean"
    ? partsOf(reading).form
    : withUnit(formatExact(reading), unit);
}

/**
 * What a result says of one outcome, if anything.
 * @param {Result} result
 * @param {{ name?: string }} outcome
 */
export function readingOf({ value, values }, { name = "" }) {
  if (!values) return value ?? undefined;
  return Object.hasOwn(values, name) ? (values[name] ?? undefined) : undefined;
}

/**
 * All that was read at a point, such as "<5 mg/kg" or "lead 12 mg/kg, boot pass".
 * @param {Result} result
 * @param {{ name?: string, unit?: string | null }[]} [outcomes] They give the units.
 */
export function formatResult({ value, values }, outcomes = []) {
  if (!values) return value == null ? "" : formatReading(value, outcomes[0]?.unit);
  const named = Object.entries(values).flatMap(([name, reading]) => {
    const unit = outcomes.find((outcome) => outcome.name === name)?.unit;
    return reading == null ? [] : `${name} ${formatReading(reading, unit)}`;
  });
  return named.join(", ");
}
