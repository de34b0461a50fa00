/** @file A new fit redraws a map rightly, and repeats none of the work that is of the cells alone. */

import assert from "node:assert/strict";
import { browserTest, connection, hover, mapColour, open } from "./browser.js";
import { measuredSquare, REST, SLOPE, SQUARE, TARGET } from "./campaigns.js";

const lattice = (levels) => levels.flatMap((x) => levels.map((y) => ({ x, y })));

/** Runs in the page: notes the length of the longest JSON that its own thread parses. */
function watchParsing() {
  const parse = JSON.parse;
  window.longestJson = 0;
  JSON.parse = (text) => {
    window.longestJson = Math.max(window.longestJson, text.length);
    return parse(text);
  };
  Response.prototype.json = async function () {
    return JSON.parse(await this.text());
  };
}

browserTest("250,000 cells are parsed off the page's thread, fit by fit", async (page, server) => {
  const axes = ["x", "y"].map((name) => ({ name, min: 0, max: 499, step: 1 }));
  const campaign = await server.create({ ...SQUARE, domain: { axes } });
  await campaign.tell(
    ...lattice([0, 150, 350, 499]).map((point) => ({ point, value: point.x / 5 })),
  );
  await page.addInitScript(watchParsing);
  await open(page, campaign);
  await mapColour(page, [0.8, 0.5], TARGET);

  await campaign.change({ threshold: 120 });
  await mapColour(page, [0.8, 0.5], REST);
  await connection(page, "Live");
  const { x, y, Estimate } = await hover(page, [0.6, 0.3]);
  const { points, mean } = await campaign.get("/map?fields=points,mean");
  const cell = points.x.findIndex((at, cell) => at === Number(x) && points.y[cell] === Number(y));
  assert(Math.abs(Number.parseFloat(Estimate) - mean[cell]) <= 0.5, `${Estimate} at ${x}, ${y}`);
  const longest = await page.evaluate(() => window.longestJson);
  assert(longest > 0 && longest < 100_000, `${longest} characters were parsed`);
});

browserTest("scattered cells are triangulated once for all fits", async (page, server) => {
  // Along a sunflower's spiral, no two share a row or a column.
  const candidates = Array.from({ length: 400 }, (_, seed) => ({
    x: 5 + (Math.sqrt(seed) * Math.cos(2.4 * seed)) / 4,
    y: 5 + (Math.sqrt(seed) * Math.sin(2.4 * seed)) / 4,
  }));
  const campaign = await server.create({ ...SQUARE, domain: { candidates } });
  await campaign.tell(...candidates.slice(-20).map((point) => ({ point, value: 10 * point.x })));
  await page.goto(server.url);
  await page.evaluate(() => {
    window.triangulations = 0;
    d3.Delaunay = class extends d3.Delaunay {
      number = ++window.triangulations;
    };
  });
  await open(page, campaign);
  await mapColour(page, [0.7, 0.5], TARGET);
  const before = await page.evaluate(() => window.triangulations);

  await campaign.change({ threshold: 85 });
  await mapColour(page, [0.7, 0.5], REST);
  assert(before > 0);
  assert.equal(await page.evaluate(() => window.triangulations), before);
  const plot = await page.locator("canvas").boundingBox();
  const line = await page.locator(".stage .boundary").last().boundingBox();
  // The axis runs from about −0.5 to 10.5.
  const x = (11 * (line.x + line.width / 2 - plot.x)) / plot.width - 0.5;
  assert(Math.abs(x - 8.5) < 0.2, `the boundary is at x = ${x}`);
});

browserTest("a new suggestion is marked with no cell painted again", async (page, server) => {
  const campaign = await measuredSquare(server);
  await open(page, campaign);
  const canvas = await page.locator("canvas").elementHandle();
  await campaign.ask(1);
  await page.locator(".map .legend").getByText("to measure").waitFor();
  assert(await canvas.evaluate(({ isConnected }) => isConnected));
});

browserTest("as many cells in other places are laid out afresh", async (page, server) => {
  const domainOf = (levels) => ({ ...SQUARE.domain, candidates: lattice(levels) });
  const campaign = await measuredSquare(server, { domain: domainOf([0, 3, 7, 10]) });
  await open(page, campaign);
  await mapColour(page, [0.45, 0.5], REST);

  await campaign.change({ domain: domainOf([0, 8, 9, 10]) });
  // The tiles now span −4 to 10.5, and that of x = 8 starts at 4: 55% of the way.
  await mapColour(page, [0.95, 0.5], TARGET);
  await page.locator(".stage text").getByText("9", { exact: true }).first().waitFor();
  await mapColour(page, [0.53, 0.5], REST);
  assert.equal((await hover(page, [0.58, 0.5])).x, "8");
});

browserTest("of cells on one spot, each fit's likeliest is shown", async (page, server) => {
  const solvents = ["water", "Öl ☃"];
  const domain = { axes: [...SQUARE.domain.axes, { name: "solvent", values: solvents }] };
  const campaign = await server.create({ ...SQUARE, domain });
  await campaign.tell(
    ...SLOPE.flatMap(({ point, value }) => [
      { point: { ...point, solvent: solvents[0] }, value },
      { point: { ...point, solvent: solvents[1] }, value: 100 - value },
    ]),
  );
  await open(page, campaign);
  await page.getByLabel("At solvent").selectOption("any");
  await page.getByText("the likeliest is shown").waitFor();
  // The axes have 5% to spare at each end.
  const ends = [0.05, 1.05].map((across) => [across / 1.1, 0.5]);
  for (const [side, likeliest] of [
    ["above", solvents.toReversed()],
    ["below", solvents],
  ]) {
    await campaign.change({ side });
    await page.getByText(`${side} 55 (target)`).waitFor();
    await connection(page, "Live");
    for (const [index, end] of ends.entries()) {
      await mapColour(page, end, TARGET);
      assert.equal((await hover(page, end)).solvent, likeliest[index]);
    }
  }
});

browserTest(
  "a map that breaks off on its way is asked for again",
  async (page, server, relay) => {
    const campaign = await measuredSquare(server);
    await open(page, relay.to(campaign));
    relay.loseAnswer(/\/map\?/);
    await campaign.change({ side: "below" });
    await connection(page, "Stale");
    await mapColour(page, [0.95, 0.5], REST);
    await connection(page, "Live");
  },
  { expectedErrors: /Failed to load resource/ },
);
