import assert from "node:assert/strict";
import { cross, min } from "d3";
import { browserTest, connection, hover, open } from "./browser.js";
import { measuredSquare, REST, SLOPE, SQUARE, TARGET } from "./campaigns.js";
import { contrast, difference, faintTexts, pixelsOf } from "./colours.js";
import { download } from "./files.js";

const THEMES = ["light", "dark"];
const WHITE = [255, 255, 255];
const BLACK = [0, 0, 0];

const isDark = (colour) => contrast(colour, WHITE) > contrast(colour, BLACK);

/** The target's side is sure on the right, the rest's on the left, and the middle is undecided. */
async function openUnsure(page, server) {
  const campaign = await measuredSquare(server, { noise_sd: 12 });
  await campaign.tell({ point: { x: 5, y: 0 }, value: 55 });
  await campaign.ask(1);
  await open(page, campaign);
}

/** What the screen shows at shares of an element's width, and of its height from the foot. */
async function shown(locator, ...spots) {
  const { width, height } = await locator.boundingBox();
  const pixels = spots.map(([across, up]) => [across * width, (1 - up) * height]);
  return pixelsOf(locator.page(), await locator.screenshot(), pixels);
}

async function assertReadable(page) {
  for (const colorScheme of THEMES) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await faintTexts(page), [], `${page.url()} in the ${colorScheme}`);
  }
}

browserTest("an open page follows the system's theme, with its map", async (page, server) => {
  await openUnsure(page, server);
  const spots = [0.98, 0.02, 0.47].map((across) => [across, 0.85]);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const [target, rest, undecided] = await shown(page.locator("canvas"), ...spots);
    assert.deepEqual([target, rest], [TARGET, REST]);
    const grounds = [undecided];
    for (const part of ["main", ".masthead", ".suggestions input"])
      grounds.push(...(await shown(page.locator(part).first(), [0.99, 0.5])));
    assert.deepEqual(grounds.map(isDark), Array(4).fill(colorScheme === "dark"));

    const onThreshold = page.getByRole("listitem").filter({ hasText: "on the threshold" });
    assert.deepEqual(await shown(onThreshold.locator("svg"), [0.5, 0.5]), [WHITE]);
  }
});

browserTest("a campaign's text is readable in both themes", async (page, server) => {
  const campaign = await measuredSquare(server, { require: { share_at_least: 0.9 } });
  await campaign.tell({ point: { x: 5, y: 5 }, value: 900 });
  await campaign.ask(1);
  await open(page, campaign);
  await page.locator(".suggestions input").fill("no number");
  await page.keyboard.press("Enter");
  await page.locator(".suggestions .error:not(:empty)").waitFor();
  await hover(page, [0.5, 0.5]);
  await assertReadable(page);

  await page.getByRole("button", { name: "Download" }).click();
  await assertReadable(page);
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Correct" }).first().click();
  await page.getByRole("dialog").waitFor();
  await assertReadable(page);

  // The check itself must be able to fail.
  await page.locator("h1").evaluate(({ style }) => style.setProperty("color", "#444"));
  assert.equal((await faintTexts(page))[0].text, "Square");
});

browserTest("the other pages' text is readable in both themes", async (page, server) => {
  const series = await server.createSeries({ ...SQUARE, history: [{ name: "a", points: SLOPE }] });
  await page.goto(series.url);
  await connection(page, "Live");
  await assertReadable(page);

  const { domain } = SQUARE;
  const trials = await server.create({ name: "Trials", domain, type: "pass_fail" });
  await trials.ask(1);
  await open(page, trials);
  await assertReadable(page);

  const experiments = [{ name: "square", observed: [4], sd: 0.1 }];
  const axes = [{ name: "root", min: -3, max: 3 }];
  const roots = await server.create({ kind: "calibration", domain: { axes }, experiments });
  const runs = Array.from({ length: 13 }, (_, index) => index / 2 - 3);
  await roots.tell(...runs.map((root) => ({ point: { root }, outputs: { square: [root ** 2] } })));
  await open(page, roots);
  await page.getByRole("img", { name: "Corner plot" }).waitFor();
  await assertReadable(page);

  await page.goto(`${server.url}/#/`);
  await page.getByRole("link", { name: "Trials" }).waitFor();
  await assertReadable(page);
  await page.goto(`${server.url}/#/new`);
  await page.locator(".drop-zone").first().waitFor();
  await assertReadable(page);
});

/** Runs in the page: the sets of colours that must be told apart, as they show on a card. */
async function classColours() {
  const { COLOURS, OUTCOME_COLOURS, hatched } = await import("/dashboard/map/layer.js");
  const { orange, rust, blue, slate, grey } = COLOURS;
  const paper = getComputedStyle(document.querySelector(".masthead")).backgroundColor;
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const onPaper = (colour) => {
    for (const fillStyle of [paper, colour])
      Object.assign(context, { fillStyle }).fillRect(0, 0, 1, 1);
    return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  };
  const palettes = [
    [orange, rust, blue, slate, grey],
    [orange, ...OUTCOME_COLOURS],
  ];
  const sets = palettes.flatMap((colours) => [
    [paper, ...colours],
    [paper, ...colours.map((colour) => hatched(colour).stripe)],
    ...colours.map((colour) => [colour, hatched(colour).colour]),
    ...colours.map((colour) => Object.values(hatched(colour))),
  ]);
  return sets.map((colours) => colours.map(onPaper));
}

browserTest("the classes are as easy to tell apart in the dark", async (page, server) => {
  await page.goto(server.url);
  await page.getByRole("banner").waitFor();
  const closestIn = (colours) =>
    min(cross(colours, colours), ([one, other]) => (one === other ? null : difference(one, other)));
  const closest = {};
  for (const colorScheme of THEMES) {
    await page.emulateMedia({ colorScheme });
    closest[colorScheme] = min(await page.evaluate(classColours), closestIn);
  }
  assert(closest.dark >= closest.light && closest.light > 5, JSON.stringify(closest));
});

browserTest("a saved picture and a printed page stay light", async (page, server) => {
  await openUnsure(page, server);
  const [pictures, prints] = [[], []];
  for (const colorScheme of THEMES) {
    await page.emulateMedia({ colorScheme, media: "screen" });
    await page.getByRole("button", { name: "Download" }).click();
    pictures.push((await download(page, "Picture of the map")).bytes);
    await page.keyboard.press("Escape");
    const [ground] = await shown(page.locator(".map"), [0.01, 0.01]);
    assert.equal(isDark(ground), colorScheme === "dark");

    await page.emulateMedia({ media: "print" });
    prints.push(await page.locator(".map").screenshot());
  }
  for (const [light, dark] of [pictures, prints]) {
    assert(light.equals(dark));
    assert.deepEqual(await pixelsOf(page, dark, [[1, 1]]), [WHITE]);
  }
});
