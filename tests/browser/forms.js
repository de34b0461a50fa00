/** @file Fills in the forms that create and change things, as a user does. */

import { connection } from "./browser.js";

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

export const follow = (page, name) => page.getByRole("link", { name, exact: true }).click();

/** An axis, an outcome or the like, such as "Axis 2". */
export const item = (page, name) => page.getByRole("group", { name, exact: true });

/** Types, chooses or ticks by label, and opens the fold that a control is in. */
export async function fill(scope, entries) {
  for (const [label, entry] of Object.entries(entries)) {
    const control = scope.getByLabel(label, { exact: true });
    await control.waitFor({ state: "attached" });
    const fold = control.locator("xpath=ancestor::details[not(@open)]/summary");
    if (await fold.count()) await fold.click();
    if (typeof entry === "boolean") await control.setChecked(entry);
    else if (await control.evaluate(({ options }) => Boolean(options)))
      await control.selectOption({ label: entry });
    else await control.fill(String(entry));
  }
}

/** Fills in a list's items in turn, and adds those that it lacks. */
export async function fillList(page, noun, items) {
  const adder = page.getByRole("button", { name: new RegExp(`^Add an? ${noun}$`, "i") });
  for (const [index, entries] of items.entries()) {
    const group = item(page, `${noun} ${index + 1}`);
    await adder.waitFor();
    if ((await group.count()) === 0) await adder.click();
    await fill(group, entries);
  }
}

export const range = (Name, From, To, Step = "") => ({ Name, From, To, Step });

/** What the server holds of the campaign or the series on the screen. */
export function stored(page, server, route = "") {
  return server.call("GET", /#\/(\w+\/[\w-]+)/.exec(page.url())[1] + route);
}

/** Sends the form, waits for the page that follows, and gives what is stored. */
export async function finish(page, server, button = "Create campaign") {
  await press(page, button);
  await connection(page, "Live");
  return stored(page, server);
}

/** The refusal that a field is marked with, once it has the focus. */
export async function refusalOf(scope, label) {
  const field = scope.getByLabel(label, { exact: true });
  await field.and(scope.locator("[aria-invalid=true]:focus")).waitFor();
  return field.evaluate(({ ariaDescribedByElements: [note] }) => note.textContent);
}
