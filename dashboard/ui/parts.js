/** @file Small pieces that several pages use. */

import { isPassing } from "../api/request.js";
import { formatTime, sentence } from "./format.js";
import { html, repeat } from "./screen.js";

/** @typedef {"plain" | "good" | "warning" | "bad"} Tone */
/**
 * @template Item
 * @typedef {{ heading: string, cell: (item: Item) => unknown, style?: string }} Column
 */

/**
 * @param {string} title
 * @param {unknown} content
 * @param {unknown} [tools] Shown beside the title.
 */
export function card(title, content, tools) {
  return html`
    <section class="card" aria-label=${title}>
      <header><h2>${title}</h2>${tools}</header>
      ${content}
    </section>`;
}

/**
 * @param {Tone} tone
 * @param {string} text
 */
export function badge(tone, text) {
  return html`<span class="badge ${tone}">${text}</span>`;
}

/**
 * @param {Tone} tone
 * @param {string} headline
 * @param {unknown} detail
 */
export function notice(tone, headline, detail) {
  return html`
    <p class="notice ${tone}" role=${tone === "warning" ? "alert" : "note"}>
      <strong>${headline}.</strong> ${detail}
    </p>`;
}

/**
 * Says why data is missing or old.
 * @param {Error | undefined} error
 * @param {number} [since] When the data on the screen was last known to be right.
 */
export function trouble(error, since) {
  if (!error) return "";
  if (!isPassing(error)) return notice("warning", "Not available", sentence(error.message));
  const age = since ? `This is how things stood at ${formatTime(since)}.` : "";

  return notice("warning", "Not up to date", `${sentence(error.message)} ${age} Trying again…`);
}

/**
 * A row of headline figures.
 * @param {{ label: string, value: string, note: string }[]} items
 */
export function figures(items) {
  const figure = (/** @type {typeof items[0]} */ { label, value, note }) =>
    html`<div><dt>${label}</dt><dd class="figure">${value}</dd><dd class="muted">${note}</dd></div>`;
  return html`<dl class="figures">${items.map(figure)}</dl>`;
}

/**
 * Lesser figures, one to a line. Those with no text are left out.
 * @param {[label: string, text: string][]} items
 */
export function facts(items) {
  const lines = items.map(([label, text]) => text && html`<dt>${label}</dt><dd>${text}</dd>`);
  return html`<dl class="facts">${lines}</dl>`;
}

/**
 * A table that scrolls sideways where the screen is too narrow for it.
 * @param {string} label
 * @param {unknown[]} headings
 * @param {unknown} rows
 */
export function table(label, headings, rows) {
  return html`
    <div class="scroller" role="group" aria-label=${label} tabindex="0">
      <table>
        <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
        <tbody>${rows}</tbody>
      </table>
    </div>`;
}

/**
 * A table whose rows become blocks on a phone, with each heading beside its cell.
 * @template Item
 * @param {string} label
 * @param {Column<Item>[]} columns
 * @param {Item[]} items
 * @param {{ key?: (item: Item) => unknown, style?: (item: Item) => string }} [rows]
 */
export function records(label, columns, items, { key = (item) => item, style } = {}) {
  const row = (/** @type {Item} */ item) => html`
    <tr class=${style?.(item) ?? ""}>
      ${columns.map(({ heading, cell, style = "" }) => html`<td class=${style} data-heading=${heading}>${cell(item)}</td>`)}
    </tr>`;
  const headings = columns.map(({ heading, style }) =>
    style === "tools" ? html`<span class="unseen">${heading}</span>` : heading,
  );
  return html`<div class="records">${table(label, headings, repeat(items, key, row))}</div>`;
}

/**
 * Draws one part of a page. If its data defeats it, the other parts still work.
 * @template Part
 * @param {() => Part} draw
 */
export function contained(draw) {
  try {
    return draw();
  } catch (error) {
    reportError(error);
    return undefined;
  }
}

/** Stands in for a part that could not be drawn. */
export const undrawn = notice(
  "warning",
  "This part cannot be shown",
  "The data is stored, and can be downloaded.",
);

/** @param {string} text */
export function placeholder(text) {
  return html`<p class="placeholder">${text}</p>`;
}
