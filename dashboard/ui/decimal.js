/** @file Reads a number as people type it. A number field would drop a comma without a word. */

import { formatCount } from "./format.js";

const DECIMAL = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
/** A comma here may as well separate thousands. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2},\d{3}$/;
const GAP = /^([-–—]|#?n\/?a|nan|null|none)?$/i;

/**
 * @param {string} typed With a decimal point or a decimal comma.
 * @returns {number}
 * @throws {Error} If it is no number, or could be two.
 */
export function parseDecimal(typed) {
  const text = typed.trim().replaceAll("−", "-");
  const withPoint = text.replace(",", ".");
  if (text === "") throw new Error("Type a number.");
  if (AMBIGUOUS.test(text)) {
    throw new Error(
      `“${text}” can be read in two ways. Type ${withPoint} or ${text.replace(",", "")}.`,
    );
  }
  if (!DECIMAL.test(text) || !Number.isFinite(Number(withPoint))) {
    throw new Error(`“${text}” is not a number. Type it like 1234.5 or 1234,5, with no unit.`);
  }
  return Number(withPoint);
}

/**
 * @param {string} typed Numbers apart by spaces or semicolons, or as programs print a list.
 * @param {number} count How many there must be.
 * @throws {Error} If one of them is no number, or they could be parted in another way.
 */
export function parseDecimals(typed, count) {
  const numbers = partsOf(typed).map(parseDecimal);
  if (numbers.length === count) return numbers;
  throw new Error(`This takes ${formatCount(count, "value")}, and has ${numbers.length}.`);
}

/**
 * @param {string} typed A list as `parseDecimals` takes it, or a spreadsheet's row or column.
 * @returns {(number | null)[]} With null for an empty cell, a dash or a word such as NA.
 */
export function parseSeries(typed) {
  if (typed.trim() === "") throw new Error("Type or paste some numbers.");
  // A spreadsheet ends what it copies with a line break.
  const cells = typed.replace(/\n$/, "");
  if (cells.includes("\t") && cells.includes("\n"))
    throw new Error("This is a table. Paste one row or one column of it.");
  const isCopied = /[\t\n]/.test(cells) && !cells.includes("[");
  const parts = isCopied ? cells.split(/[\t\n]/) : partsOf(cells);
  return parts.map((part) => (GAP.test(part.trim()) ? null : parseDecimal(part)));
}

/** @param {string} typed */
function partsOf(typed) {
  const list = /^\s*\[(.*)\]\s*$/s.exec(typed)?.[1].trim();
  return list === undefined ? typed.trim().split(/\s*;\s*|,?\s+/) : partList(list);
}

/**
 * A program parts all of a list in one way, and prints no decimal comma.
 * @param {string} list What stands between the brackets.
 */
function partList(list) {
  const ways = [/,\s+/, /,/, /;\s*/, /\s+/].map((separator) => list.split(separator));
  const parts = ways.find((way) => way.every((part) => !/[\s,;]/.test(part)));
  if (parts) return parts;
  throw new Error(
    "These commas could be decimal or part the values. Type the list like 1.9 1.4 or 1,9; 1,4, with no brackets.",
  );
}
