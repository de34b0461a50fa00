/** @file How coordinates and points are written. A plate's rows are letters, and its points wells. */

/** @import { Axis, Coordinate, Point } from "../api/types.js" */

import { plateOf } from "../map/axis.js";
import { parseDecimal } from "../ui/decimal.js";
import { formatExact, withUnit } from "../ui/format.js";

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/**
 * @param {number} row From 1. After Z come AA, AB and so on, as on a plate of 1536.
 * @returns {string}
 */
function lettersOf(row) {
  return row === 0 ? "" : lettersOf(Math.floor((row - 1) / 26)) + ALPHABET[(row - 1) % 26];
}

/**
 * @param {Coordinate | undefined} at
 * @returns {at is number}
 */
function isCount(at) {
  return Number.isSafeInteger(at) && Number(at) > 0;
}

/**
 * @param {Coordinate} at
 * @param {Axis | undefined} axis
 */
export function formatCoordinate(at, axis) {
  return axis?.letters && isCount(at) ? lettersOf(at) : formatExact(at);
}

/**
 * A typed row of a plate, as its letters or its number.
 * @param {string} typed
 */
export function parseRow(typed) {
  const letters = typed.trim().toUpperCase();
  if (!/^[A-Z]{1,2}$/.test(letters)) return parseDecimal(typed);
  return [...letters].reduce((row, letter) => 26 * row + ALPHABET.indexOf(letter) + 1, 0);
}

/**
 * A point's coordinates by name, with a plate's row and column as one.
 * @param {Point} point
 * @param {Axis[]} axes
 * @returns {[name: string, text: string][]}
 */
export function pointParts(point, axes) {
  const plate = plateOf(axes);
  const [row, column] = plate ? [point[plate.row.name], point[plate.column.name]] : [];
  const isWell = isCount(row) && isCount(column);
  const inWell = isWell ? [plate?.row.name, plate?.column.name] : [];
  /** @type {[string, string][]} */
  const others = Object.entries(point)
    .filter(([name]) => !inWell.includes(name))
    .map(([name, at]) => {
      const axis = axes.find((own) => own.name === name);
      return [name, withUnit(formatCoordinate(at, axis), axis?.unit)];
    });
  return isWell ? [["Well", lettersOf(row) + column], ...others] : others;
}

/**
 * @param {Point} point
 * @param {Axis[]} axes
 */
export function formatPoint(point, axes) {
  const parts = pointParts(point, axes).map(([name, text]) =>
    Object.hasOwn(point, name) ? `${name}\u00a0=\u00a0${text}` : text,
  );
  return parts.join(", ");
}
