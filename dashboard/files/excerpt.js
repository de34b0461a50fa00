/** @file Shows the line of a text file that the server has a question about. */

/** @import { ChosenFile } from "./chosen.js" */

import { shorten } from "../chart/scale.js";
import { html } from "../ui/screen.js";

const LONGEST_LINE = 200;

/**
 * The file's first line, and those around a row. A workbook or an array has none to show.
 * @param {ChosenFile} file
 * @param {number | null | undefined} row From 1.
 */
export function excerpt({ text }, row) {
  if (!row || text.includes("\0")) return "";
  const lines = text.trimEnd().split(/\r\n?|\n/, row + 1);
  const numbers = [...new Set([1, row - 1, row, row + 1])].filter((number) => lines[number - 1]);
  const items = numbers.map(
    (number) =>
      html`<li value=${number} aria-current=${number === row}>${shorten(lines[number - 1], LONGEST_LINE)}</li>`,
  );
  return html`<ol class="excerpt" aria-label="The rows in question">${items}</ol>`;
}
