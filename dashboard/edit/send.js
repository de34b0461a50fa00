/** @file Sends a draft, and leads the user to the field that was refused. */

/** @import { Draft } from "./draft.js" */

import { RequestError } from "../api/request.js";
import { sentence } from "../ui/format.js";
import { drawNow } from "../ui/screen.js";
import { Unreadable } from "./draft.js";

/**
 * A refusal that points at one of the form's fields is shown there, and any other is thrown.
 * @param {Draft} draft
 * @param {HTMLFormElement} form
 * @param {() => Promise<void>} send
 */
export async function sendDraft(draft, form, send) {
  draft.refusal = undefined;
  try {
    await send();
  } catch (error) {
    if (!(error instanceof Unreadable || error instanceof RequestError)) throw error;
    const { pointer } = error instanceof RequestError ? error.problem : error;
    const control = pointer ? controlFor(form, pointer) : undefined;
    if (!control) throw error;
    draft.refusal = { pointer: control.name, message: sentence(error.message) };
    drawNow();
    for (const fold of form.querySelectorAll("details")) fold.open ||= fold.contains(control);
    (control.querySelector("input") ?? control).focus();
    document.getElementById("refusal")?.scrollIntoView({ block: "nearest" });
  }
}

/**
 * The control of a pointer, or else the first within it, or else the nearest that holds it.
 * @param {HTMLFormElement} form
 * @param {string} pointer
 */
function controlFor(form, pointer) {
  const controls = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll('[name^="/"]')]);
  return (
    controls.find(({ name }) => name === pointer) ??
    controls.find(({ name }) => name.startsWith(`${pointer}/`)) ??
    controls.findLast(({ name }) => pointer.startsWith(`${name}/`))
  );
}
