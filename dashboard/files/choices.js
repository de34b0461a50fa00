/** @file Offers the ways in which a refused file could be read, in plain words. */

/** @import { Choice } from "../api/types.js" */
/** @import { ChosenFile } from "./chosen.js" */

import { RequestError } from "../api/request.js";
import { formError, submitting } from "../ui/form.js";
import { sentence } from "../ui/format.js";
import { notice } from "../ui/parts.js";
import { html } from "../ui/screen.js";
import { excerpt } from "./excerpt.js";

/**
 * Why a file was refused, the rows in question, and a control for each choice.
 * @param {Error} error
 * @param {ChosenFile | undefined} file
 * @param {(option: string, value: string) => unknown} choose
 */
export function refusal(error, file, choose) {
  const { choices = [], row } = error instanceof RequestError ? error.problem : {};
  const rows = file && excerpt(file, row);
  if (choices.length === 0)
    return html`${notice("warning", "The file was not read", sentence(error.message))}${rows}`;
  const [parts, wholes] = [true, false].map((combines) =>
    choices.filter((choice) => Boolean(choice.combines) === combines),
  );
  const cause = withoutOptions(error.message.split(". Choose from:")[0]);
  return html`
    ${notice("plain", "Choose how to read it", sentence(cause))}${rows}
    ${parts.length > 0 ? someOf(parts, choose) : ""}${oneOf(wholes, choose)}`;
}

/**
 * Drops the clauses of a message that tell a program which options to send.
 * @param {string} message
 */
function withoutOptions(message) {
  const [cause, ...rest] = message
    .replace(/^((prior|history)\.\d+|candidates|cells|file): /, "")
    .split(/(?=[;.] )/);
  return cause + rest.filter((clause) => !/\b[a-z_]+=/.test(clause)).join("");
}

/**
 * @param {Choice[]} choices
 * @param {(parameter: string, value: string) => void} choose
 */
function oneOf(choices, choose) {
  const submit = submitting((_, index) => {
    const { parameter, value } = choices[Number(index)];
    choose(parameter, value);
  });
  const buttons = choices.map(
    ({ description }, index) => html`<button value=${index}>${description}</button>`,
  );
  return html`<form class="choices" @submit=${submit}>${buttons}</form>`;
}

/**
 * @param {Choice[]} choices Columns that could be axes.
 * @param {(parameter: string, value: string) => void} choose
 */
function someOf(choices, choose) {
  const submit = submitting((form) => {
    const columns = new FormData(form).getAll("axes");
    if (columns.length === 0) throw new Error("Tick at least one column.");
    choose("axes", columns.join(","));
  });
  const boxes = choices.map(
    ({ value, description }) => html`
      <label class="choice"><input type="checkbox" name="axes" value=${value}>${description}</label>`,
  );
  return html`
    <form class="choices" @submit=${submit}>
      ${boxes}${formError}
      <div class="actions"><button>Use these as the axes</button></div>
    </form>`;
}
