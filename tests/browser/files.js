/** @file Hands files to the page, as a user does. */

import { readFile, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";

let saves = 0;

/** Saves some lines in the test's folder, each time at a later date, and gives the file's path. */
export async function save(server, name, lines, encoding = "utf8") {
  const path = join(server.folder, name);
  await writeFile(path, `${lines.join("\n")}\n`, encoding);
  const date = new Date(2020, 0, ++saves);
  await utimes(path, date, date);
  return path;
}

/** Presses a button, and gives the name and the bytes of the file that the browser saves. */
export async function download(scope, name) {
  const button = scope.getByRole("button", { name });
  const saving = button.page().waitForEvent("download");
  await button.click();
  const file = await saving;
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

/** Drags files from the disk on to the top of the page. */
export async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 100, data });
  }
}
