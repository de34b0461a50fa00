/** @file Gives each test a fresh tab of the `chromium` on PATH, and fails it on a console error. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { Relay } from "./relay.js";
import { Server } from "./server.js";

/** Long enough for an unoptimised server on a busy machine. */
const PATIENCE_MS = 90_000;

const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" });
const browser = await chromium.launch({ executablePath: executablePath.trim() });
after(() => browser.close());

/**
 * A test with a tab, a server and a relay of its own. Chromium logs each refused request as an
 * error, so `expectedErrors` matches those that the test provokes.
 */
export function browserTest(name, run, { token, expectedErrors, viewport } = {}) {
  test(name, async (context) => {
    const server = await Server.start(token);
    const relay = await Relay.before(server);
    const page = await browser.newPage({ viewport: viewport ?? { width: 1280, height: 900 } });
    context.after(() => page.close().finally(() => Promise.all([relay.close(), server.remove()])));
    page.setDefaultTimeout(PATIENCE_MS);
    const errors = [];
    const note = (text) => expectedErrors?.test(text) || errors.push(text);
    page.on("pageerror", (error) => note(error.stack));
    page.on("console", (message) => message.type() === "error" && note(message.text()));
    await run(page, server, relay).finally(() => assert.deepEqual(errors, []));
  });
}

/** Waits until the badge beside the campaign's name says this. */
export function connection(page, state) {
  return page.getByRole("status", { name: "Connection" }).getByText(state).waitFor();
}

/** Opens a campaign, and waits for its map. */
export async function open(page, campaign) {
  await page.goto(campaign.url);
  await connection(page, "Live");
  await page.locator("canvas").waitFor();
}

/** The text of an element, with each run of spaces as one plain space. */
export async function textOf(locator) {
  return (await locator.textContent()).replace(/\s+/g, " ").trim();
}

/** Waits until a map has an `[r, g, b]` at shares of its width, and of its height from the foot. */
export function mapColour(page, [across, up], colour, selector = "canvas") {
  const hasColour = ([across, up, colour, selector]) => {
    const canvas = document.querySelector(selector);
    const spot = canvas && [across * canvas.width, (1 - up) * canvas.height];
    const pixel = canvas?.getContext("2d").getImageData(...spot, 1, 1).data;
    return pixel && colour.every((channel, index) => channel === pixel[index]);
  };
  return page.waitForFunction(hasColour, [across, up, colour, selector], { polling: 100 });
}

/** Points at shares of the map's width, and of its height from the foot, and gives the readout. */
export async function hover(page, [across, up]) {
  await page.getByRole("application").scrollIntoViewIfNeeded();
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  await page.mouse.move(x + across * width, y + (1 - up) * height);
  return readout(page);
}

/** What the map's cursor says, by label. */
export async function readout(page) {
  const texts = await page.locator(".readout > *").allTextContents();
  return Object.fromEntries(
    texts.flatMap((text, index) => (index % 2 ? [[texts[index - 1], text]] : [])),
  );
}
