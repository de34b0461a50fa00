/** @file Lets the user change which columns of a table are the axes and the value. */

/** @import { Inspection } from "../api/types.js" */

import { changing, picker } from "../ui/form.js";
import { html } from "../ui/screen.js";

/**
 * Columns are named to the server as `#3`, since a heading may be repeated, or be a number itself.
 * @param {Inspection} read
 * @param {URLSearchParams} options Gains what is chosen.
 */
export function columnFields(read, options) {
  if (read.columns.length === 0) return "";
  const { value, axes } = chosenIn(read, options);
  const choose = (/** @type {string} */ nextValue, nextAxes = axes) => {
    options.set("value", nextValue);
    const others = nextAxes.filter((column) => column !== nextValue);
    if (others.length > 0) options.set("axes", others.join(","));
    else options.delete("axes");
  };
  const columns = numbered(read.columns);
  const boxes = columns.map(([column, name]) => {
    const others = axes.filter((axis) => axis !== column);
    const toggle = changing((_, { checked }) =>
      choose(value, checked ? [...others, column] : others),
    );
    const isFixed = column === value || others.length === 0;
    return html`
      <label class="choice">
        <input type="checkbox" .checked=${axes.includes(column)} ?disabled=${isFixed} @change=${toggle}>${name}
      </label>`;
  });
  return html`
    ${picker("Column of values", columns, { chosen: value, onChoose: choose })}
    <fieldset ?hidden=${axes.length === 0}><legend>Columns of coordinates</legend>${boxes}</fieldset>`;
}

/**
 * The numbers of the columns in use.
 * @param {Inspection} read
 * @param {URLSearchParams} options
 */
function chosenIn({ columns, axes, value }, options) {
  // With no headings, the axes come first and the value last.
  const isBare = columns.every((heading, index) => heading === String(index + 1));
  const numberOf = (/** @type {string} */ name, /** @type {number} */ usual) => {
    if (columns.includes(name)) return [`#${columns.indexOf(name) + 1}`];
    // A plate's row and column come from one column of wells, which the server finds again.
    return isBare ? [`#${usual + 1}`] : [];
  };
  const given = (/** @type {string} */ option) =>
    options
      .get(option)
      ?.split(",")
      .map((column) => column.replace(/^#?/, "#"));
  return {
    value: (given("value") ?? numberOf(value, columns.length - 1))[0],
    axes: given("axes") ?? axes.flatMap(numberOf),
  };
}

/**
 * @param {string[]} headings
 * @returns {[number: string, name: string][]}
 */
function numbered(headings) {
  return headings.map((name, index) => {
    const isRepeated = headings.indexOf(name) !== headings.lastIndexOf(name);
    return [`#${index + 1}`, isRepeated ? `${name} (column ${index + 1})` : name];
  });
}
