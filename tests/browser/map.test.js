import assert from "node:assert/strict";
import { browserTest, hover, mapColour, open, readout } from "./browser.js";
import { measuredSquare, REST, SLOPE, SQUARE, TARGET, WAFER } from "./campaigns.js";
import { download } from "./files.js";

browserTest(
  "a cell's values show under the pointer and follow the arrow keys",
  async (page, server) => {
    await open(page, await measuredSquare(server));
    await page.getByRole("table").waitFor();
    const { x, y, Class, Measured } = await hover(page, [7.5 / 11, 3.5 / 11]);
    assert.deepEqual([x, y, Class, Measured], ["7", "3", "above 55 (target)", "70.3"]);

    for (const key of ["ArrowLeft", "Shift+ArrowUp"])
      await page.getByRole("application").press(key);
    const moved = await readout(page);
    assert.deepEqual([moved.x, moved.y], ["6", "10"]);
  },
);

browserTest("the boundary runs where the value crosses the threshold", async (page, server) => {
  await open(page, await measuredSquare(server));
  const plot = await page.locator("canvas").boundingBox();
  const line = await page.locator(".stage .boundary").last().boundingBox();
  // 10 x + y / 10 is 55 between x = 5.4 and 5.5, and the tiles span −0.5 to 10.5.
  const x = (11 * (line.x + line.width / 2 - plot.x)) / plot.width - 0.5;
  assert(Math.abs(x - 5.45) < 0.2 && line.width < 0.1 * plot.width, `the boundary is at x = ${x}`);
});

browserTest("every layer can be shown, the prior too", async (page, server) => {
  await open(page, await server.create({ ...SQUARE, priors: [{ points: SLOPE }] }));
  for (const name of ["Probability", "Mean", "Uncertainty", "Prior"]) {
    await page.getByRole("radio", { name }).check();
    await page.getByRole("img", { name: `${name} over x and y` }).waitFor();
  }
  // Viridis runs from #440154 to #fde725.
  await mapColour(page, [0.02, 0.02], [68, 1, 84]);
  await mapColour(page, [0.98, 0.98], [253, 231, 37]);
});

browserTest(
  "the pickers choose the axes and the slice, categories included",
  async (page, server) => {
    const solvent = { name: "solvent", values: ["water", "oil, dry"] };
    const domain = { axes: [...SQUARE.domain.axes, solvent] };
    const campaign = await server.create({ ...SQUARE, domain });
    await campaign.tell(
      ...SLOPE.flatMap(({ point, value }) => [
        { point: { ...point, solvent: "water" }, value },
        { point: { ...point, solvent: "oil, dry" }, value: 100 - value },
      ]),
    );
    await open(page, campaign);
    await mapColour(page, [0.95, 0.3], TARGET);

    await page.getByLabel("At solvent").selectOption({ label: "oil, dry" });
    await mapColour(page, [0.95, 0.3], REST);

    await page.getByLabel("Up", { exact: true }).selectOption("solvent");
    await page.getByLabel("At y").selectOption({ label: "3" });
    await page.getByText("8 of 32 lie in this view").waitFor();
    await mapColour(page, [0.05, 0.75], TARGET);
    await mapColour(page, [0.05, 0.25], REST);
  },
);

browserTest(
  "one log axis with a window is a curve over a strip of its classes",
  async (page, server) => {
    const domain = { axes: [{ name: "dose", min: 1, max: 1e4, scale: "log" }] };
    const campaign = await server.create({ domain, threshold: [1, 3], side: "between" });
    const powers = [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4];
    await campaign.tell(...powers.map((power) => ({ point: { dose: 10 ** power }, value: power })));
    await open(page, campaign);

    await page.getByRole("img", { name: "Estimate along dose" }).waitFor();
    await mapColour(page, [0.5, 0.5], TARGET);
    await mapColour(page, [0.125, 0.5], REST);
    assert.equal((await hover(page, [0.875, 0.5])).Class, "above 3");
  },
);

browserTest(
  "scattered cells are spots, with nothing painted between them",
  async (page, server) => {
    const ring = Array.from({ length: 12 }, (_, turn) => ({
      x: 5 + 5 * Math.cos(turn),
      y: 5 + 5 * Math.sin(turn),
    }));
    const campaign = await server.create({ ...SQUARE, domain: { candidates: ring } });
    await campaign.tell(...ring.map((point) => ({ point, value: 10 * point.x })));
    await open(page, campaign);

    // The first lies at the right, half way up, and the axes have 5% to spare at each end.
    await mapColour(page, [1.05 / 1.1, 0.5], TARGET);
    await mapColour(page, [0.5, 0.5], [0, 0, 0]);
  },
);

browserTest("a map of 250,000 cells is drawn whole, in a small page", async (page, server) => {
  const axes = ["x", "y"].map((name) => ({ name, min: 0, max: 499, step: 1 }));
  await open(page, await server.create({ ...SQUARE, domain: { axes } }));
  await hover(page, [0.99, 0.99]);
  for (const key of ["Shift+ArrowRight", "Shift+ArrowUp"])
    await page.getByRole("application").press(key);

  const { x, y } = await readout(page);
  assert.deepEqual([x, y], ["499", "499"]);
  assert((await page.locator("*").count()) < 1000);
});

browserTest(
  "no page is wider than a phone",
  async (page, server) => {
    const width = () => page.evaluate(() => document.documentElement.scrollWidth);
    const campaign = await server.create({
      ...SQUARE,
      name: "long".repeat(40),
      unit: "unit".repeat(8),
      require: { share_at_least: 0.85 },
      priors: [{ points: SLOPE }],
    });
    await campaign.tell(...SLOPE);
    await campaign.ask(1);
    await open(page, campaign);
    await page.getByRole("table").waitFor();
    assert.equal(await width(), 360);

    await page.getByRole("button", { name: "Download" }).click();
    const menu = await page.locator(".menu:popover-open").boundingBox();
    assert(menu.width >= 300 && menu.x >= 0 && menu.x + menu.width <= 360, JSON.stringify(menu));
    await page.keyboard.press("Escape");

    await page.getByRole("link", { name: "Campaigns" }).click();
    await page.getByRole("listitem").getByText("is above 55 unit").last().waitFor();
    assert.equal(await width(), 360);
  },
  { viewport: { width: 360, height: 740 } },
);

browserTest("a reading is listed on its own cell alone", async (page, server) => {
  const axes = ["x", "y"].map((name) => ({ name, min: 0, max: 149, step: 1 }));
  const campaign = await server.create({ ...SQUARE, domain: { axes } });
  await campaign.tell(
    { point: { x: 70, y: 70 }, value: 12 },
    { point: { x: 20.25, y: 20 }, value: 34 },
  );
  await open(page, campaign);
  const at = (x, y) => hover(page, [(x + 0.5) / 150, (y + 0.5) / 150]);

  assert.equal((await at(70, 70)).Measured, "12");
  const beside = await at(71, 70);
  assert.deepEqual([beside.x, beside.Measured, beside.Nearby], ["71", undefined, undefined]);
  const around = await at(20, 20);
  assert.equal(around.Measured, undefined);
  assert.match(around.Nearby, /^34 at x.=.20\.25/);
});

browserTest("all of a large tile gives its readout", async (page, server) => {
  const axes = ["x", "y"].map((name) => ({ name, values: [1, 2] }));
  await open(page, await server.create({ ...SQUARE, domain: { axes } }));
  const { x, y } = await hover(page, [0.52, 0.02]);
  assert.deepEqual([x, y], ["2", "1"]);

  await open(page, await server.create({ ...SQUARE, domain: { axes: axes.slice(0, 1) } }));
  await page.getByRole("img", { name: "Estimate along x" }).waitFor();
  assert.equal((await hover(page, [0.02, 0.5])).x, "1");
});

browserTest("a gap on a log axis is given from and to, within the axis", async (page, server) => {
  const domain = { axes: [{ name: "dose", min: 0.01, max: 1e4, scale: "log" }] };
  const campaign = await server.create({ ...SQUARE, domain });
  await campaign.tell(...[0.01, 1e4].map((dose) => ({ point: { dose }, value: 1 })));
  await open(page, campaign);

  const advice = await page.getByText("widest gap between").textContent();
  const [from, to] = /dose from (\S+) to (\S+)\.\s*$/.exec(advice).slice(1).map(Number);
  assert(from >= 0.01 && from < 0.02 && to > 5000 && to <= 1e4, advice);
});

browserTest(
  "the picture that is saved has the layer and the axes on the screen",
  async (page, server) => {
    const domain = { axes: [...SQUARE.domain.axes, { name: "z", values: [0, 1] }] };
    const points = [0, 1].flatMap((z) =>
      SLOPE.map(({ point, value }) => ({ point: { ...point, z }, value })),
    );
    await open(page, await server.create({ ...SQUARE, domain, priors: [{ points }] }));
    await page.getByLabel("Across").selectOption("y");
    await page.getByRole("radio", { name: "Prior" }).check();
    await page.getByRole("img", { name: "Prior over y and x" }).waitFor();
    await page.getByRole("button", { name: "Download" }).click();
    const bytes = [...(await download(page, "Picture of the map")).bytes];

    const [topLeft, bottomRight, darkInTitle] = await page.evaluate(async (bytes) => {
      const picture = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const context = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
      context.drawImage(picture, 0, 0);
      const [figure, plot, title] = ["figure", "canvas", ".stage .title"].map((part) =>
        document.querySelector(part).getBoundingClientRect(),
      );
      // The picture has a margin of 16, and two pixels for each of the page.
      const pixels = (x, y, width = 1, height = 1) => [
        ...context.getImageData(2 * (x - figure.x + 16), 2 * (y - figure.y + 16), width, height)
          .data,
      ];
      return [
        pixels(plot.left + 5, plot.top + 5),
        pixels(plot.right - 5, plot.bottom - 5),
        pixels(title.x, title.y, 2 * title.width, 2 * title.height).some((channel) => channel < 60),
      ];
    }, bytes);
    // Viridis is yellow where x is high, which is now at the top, and purple where it is low.
    assert(topLeft[0] > 230 && topLeft[2] < 60, `the top left is ${topLeft}`);
    assert(bottomRight[0] < 80 && bottomRight[1] < 20, `the bottom right is ${bottomRight}`);
    assert(darkInTitle, "the axis has no title");
  },
);

/** Where a mark of the map lies, as `[least, most]` on each axis, given the tiles' outer edges. */
async function extentOf(page, mark, [low, high]) {
  const plot = await page.locator("canvas").boundingBox();
  const box = await page
    .locator(`.stage ${mark}`)
    .evaluate((path) => path.getBoundingClientRect().toJSON());
  const value = (share) => Math.round(low + (high - low) * share) + 0;
  return {
    x: [box.left, box.right].map((left) => value((left - plot.x) / plot.width)),
    y: [box.bottom, box.top].map((top) => value(1 - (top - plot.y) / plot.height)),
  };
}

browserTest(
  "each reading has the colour of its side, and the widest gap is outlined",
  async (page, server) => {
    const campaign = await server.create({ ...SQUARE, noise_sd: 100 });
    const rim = [0, 2, 5, 8, 10].flatMap((at) => [
      [at, 0],
      [at, 10],
      [0, at],
      [10, at],
    ]);
    const points = [...new Set(rim.map(String))].map((text) => text.split(",").map(Number));
    await campaign.tell(...points.map(([x, y]) => ({ point: { x, y }, value: 11 * x })));
    await campaign.get("/map");
    await open(page, campaign);
    await page.getByText("measured above 55").waitFor();

    const readings = async (fill) =>
      (await extentOf(page, `.reading[fill="${fill}"]`, [-0.5, 10.5])).x;
    assert.deepEqual(await readings("#2680be"), [0, 2]);
    assert.deepEqual(await readings("white"), [5, 5]);
    assert.deepEqual(await readings("#ec9414"), [8, 10]);
    assert.deepEqual(await extentOf(page, ".gap.halo", [-0.5, 10.5]), { x: [0, 10], y: [0, 10] });
  },
);

browserTest("a site in many parts is drawn as tiles, without its holes", async (page, server) => {
  const ring = (from, to) => [
    [from, from],
    [to, from],
    [to, to],
    [from, to],
    [from, from],
  ];
  // Along the diagonal, the parts fill under a fifth of the rows and columns that they use.
  const parts = [0, 15, 30, 45, 60, 75, 90].map((at) => [
    ring(at, at + 9),
    ring(at + 3.5, at + 5.5),
  ]);
  const domain = {
    axes: WAFER.domain.axes.map((axis) => ({ ...axis, max: 99 })),
    region: { geojson: { type: "MultiPolygon", coordinates: parts } },
  };
  const campaign = await server.create({ ...WAFER, domain });
  await campaign.tell(...[0, 17, 39, 60, 82, 99].map((x) => ({ point: { x, y: x }, value: x })));
  await open(page, campaign);

  const share = (at) => at.map((value) => (value + 0.5) / 100);
  await mapColour(page, share([99.4, 99.4]), TARGET);
  await mapColour(page, share([-0.4, -0.4]), REST);
  assert.equal((await hover(page, share([48, 49]))).x, "48\u00a0mm");
  for (const outside of [
    [49, 49],
    [54.8, 54],
    [12, 12],
    [90, 5],
  ]) {
    await mapColour(page, share(outside), [0, 0, 0]);
    assert.deepEqual(await hover(page, share(outside)), {});
  }
});

browserTest("a gap across the seam of an angle is shaded at both ends", async (page, server) => {
  const domain = { axes: [{ name: "angle", min: 0, max: 350, step: 10, period: 360, unit: "°" }] };
  const campaign = await server.create({ ...SQUARE, domain });
  await campaign.tell(...[60, 120, 180, 240, 300].map((angle) => ({ point: { angle }, value: 1 })));
  await open(page, campaign);
  await page.getByText("as wide as 120 °").waitFor();

  const isShaded = await page.locator(".stage .gap-shade").evaluate((shade) => {
    const { x, y, width } = shade.getBBox();
    const at = (angle) => new DOMPoint(x + (width * (angle + 5)) / 360, y + 1);
    return [0, 55, 65, 295, 305, 350].map((angle) => shade.isPointInFill(at(angle)));
  });
  assert.deepEqual(isShaded, [true, true, false, false, true, true]);
});
