import assert from "node:assert/strict";
import { browserTest, connection, mapColour, open } from "./browser.js";
import { REST, TARGET } from "./campaigns.js";
import { download } from "./files.js";

const TIMES = [-2, -1, 0, 1, 2];
const simulate = ({ slope, level }) => TIMES.map((time) => slope * time + level);

/** A straight line, fitted to experiments that were each made with their own parameters. */
async function fitLine(server, truths, run = simulate) {
  const names = Object.keys(truths);
  const campaign = await server.create({
    kind: "calibration",
    domain: { axes: ["slope", "level"].map((name) => ({ name, min: -5, max: 5 })) },
    experiments: names.map((name) => ({ name, observed: simulate(truths[name]), sd: 0.1 })),
    seed: 1,
  });
  for (const count of [8, 6]) {
    const runs = (await campaign.ask(count)).map(({ id, point }) => ({
      suggestion: id,
      outputs: Object.fromEntries(names.map((name) => [name, run(point)])),
    }));
    await campaign.tell(...runs);
  }
  await campaign.get("/posterior");
  return campaign;
}

async function estimateOf(page, name) {
  const cell = page
    .getByRole("row", { name: new RegExp(`^${name} `) })
    .getByRole("cell")
    .nth(1);
  return (await cell.textContent()).replace("−", "-").split("±").map(Number);
}

browserTest(
  "a calibration shows its posterior, predictions, progress and map",
  async (page, server) => {
    const campaign = await fitLine(server, { bench: { slope: 2, level: 1 } });
    const [next] = await campaign.ask(1);
    await open(page, campaign);
    for (const name of ["Corner plot", "Predictions for bench", "Best discrepancy against runs"]) {
      await page.getByRole("img", { name }).waitFor();
    }
    // By least squares, the slope's sd is 0.1 / √10.
    const [mean, sd] = await estimateOf(page, "slope");
    assert(Math.abs(mean - 2) < 0.02 && Math.abs(sd - 0.0316) < 0.01, `${mean} ± ${sd}`);
    await mapColour(page, [0.5, 0.5], TARGET);
    await page.getByLabel("Show the whole domain").check();
    await mapColour(page, [0.5, 0.5], REST);

    await page.getByLabel("Outputs for bench").fill(simulate(next.point).join(", "));
    await page.keyboard.press("Enter");
    await page.getByText("Saved the outputs").waitFor();
    assert.deepEqual(
      (await campaign.get("/observations")).items.at(-1).outputs.bench,
      simulate(next.point),
    );
  },
);

browserTest(
  "experiments that disagree are flagged, and each can be seen alone",
  async (page, server) => {
    await open(
      page,
      await fitLine(server, { hot: { slope: 3, level: 1 }, cold: { slope: -1, level: 1 } }),
    );
    await page.getByText("The experiments disagree").waitFor();
    await page.getByRole("img", { name: "Predictions for hot" }).waitFor();

    await page.getByLabel("Given").selectOption("cold");
    await page.getByRole("row", { name: /^slope −/ }).waitFor();
    const [mean] = await estimateOf(page, "slope");
    assert(Math.abs(mean + 1) < 0.05, `the slope is ${mean}`);
  },
);

const SMALL = {
  kind: "calibration",
  domain: { axes: [{ name: "rate", min: 0, max: 1 }] },
  experiments: [{ name: "decay", observed: [2, 1.5, 1, 0.5], sd: 0.1 }],
  seed: 1,
};

browserTest(
  "a run is told by its outputs or by one number, whatever the last one was",
  async (page, server) => {
    const campaign = await server.create(SMALL);
    await campaign.tell({ point: { rate: 0.5 }, value: 3 });
    await campaign.ask(2);
    await open(page, campaign);
    const outputs = page.getByLabel("Outputs for decay").first();
    for (const [typed, cause] of [
      ["[1,9 1,4]", "These commas could be decimal"],
      ["1,9 1,4", "This takes 4 values, and has 2"],
    ]) {
      await outputs.fill(typed);
      await outputs.press("Enter");
      await page.getByText(cause).waitFor();
    }
    assert(await page.getByText("Outputs for decay (4 values)").first().isVisible());

    await outputs.fill("1,9 1,4 1 0,5");
    await outputs.press("Enter");
    await page.getByText("Saved the outputs").waitFor();
    await page.getByLabel("Tell a run by").selectOption("value");
    await page.getByLabel("Discrepancy at").fill("7");
    await page.keyboard.press("Enter");
    await page.getByText("Saved 7").waitFor();

    const { items } = await campaign.get("/observations");
    assert.deepEqual(
      [items.length, items[1].outputs.decay, items[2].value],
      [3, [1.9, 1.4, 1, 0.5], 7],
    );
  },
);

browserTest("a budget that ends a calibration early is no good news", async (page, server) => {
  const campaign = await server.create({ ...SMALL, budget: 1 });
  await campaign.tell({ point: { rate: 0.5 }, outputs: { decay: [9, 9, 9, 9] } });
  await open(page, campaign);
  await page
    .getByRole("alert")
    .getByText(/Budget used.*The answer is not final/)
    .waitFor();

  await page.getByRole("link", { name: "Campaigns" }).click();
  await page.locator(".badge.warning").getByText("Budget used").waitFor();
});

browserTest(
  "an experiment alone has its own warnings, and never another's figures",
  async (page, server, relay) => {
    // Together they ask for a slope of 2, and the first alone for one beyond the bound of 5.
    await open(
      page,
      relay.to(
        await fitLine(server, { hot: { slope: 6, level: 1 }, cold: { slope: -2, level: 1 } }),
      ),
    );
    const parameters = page.getByRole("region", { name: "Parameters" });
    await page.getByLabel("Given").selectOption("hot");
    await parameters.getByText("presses on a bound").waitFor();

    const mend = relay.fail(/experiment=cold/, 502);
    await page.getByLabel("Given").selectOption("cold");
    await connection(page, "Stale");
    assert.equal(await parameters.getByRole("row").count(), 0);
    mend();
    await page.getByRole("row", { name: /^slope −/ }).waitFor();
    await connection(page, "Live");
  },
  { expectedErrors: /502/ },
);

browserTest(
  "each of several regions that fit is given, and not their mean",
  async (page, server) => {
    const campaign = await server.create({
      ...SMALL,
      domain: { axes: [{ name: "root", min: -3, max: 3 }] },
      experiments: [{ name: "square", observed: [4], sd: 0.1 }],
    });
    const roots = Array.from({ length: 13 }, (_, index) => index / 2 - 3);
    await campaign.tell(
      ...roots.map((root) => ({ point: { root }, outputs: { square: [root ** 2] } })),
    );
    await open(page, campaign);

    await page.getByRole("columnheader", { name: /Region 2 \((4\d|50)(\.\d)?%\)/ }).waitFor();
    await page.getByText(/They hold 5\d(\.\d)?% and (4\d|50)(\.\d)?% of the probability/).waitFor();
    const headline = await page.locator(".figure").last().textContent();
    assert.deepEqual(headline.replace("−", "-").split(" or ").map(Math.round).sort(), [-2, 2]);
  },
);

browserTest("a parameter that all regions share is given once", async (page, server, relay) => {
  const campaign = await fitLine(server, { bench: { slope: 2, level: 1 } });
  relay.edit(/posterior/, (posterior) => {
    const sd = { slope: 0.1, level: 0.1 };
    posterior.modes = [-2, 2].map((slope) => ({ share: 0.5, mean: { slope, level: 1 }, sd }));
  });
  await open(page, relay.to(campaign));
  await page.getByText("in every region").waitFor();
  const headlines = (await page.locator(".figure").allTextContents()).slice(-2);
  const numbers = headlines.map((text) => text.replace("−", "-").split(" or ").map(Number));
  assert.deepEqual(numbers, [[-2, 2], [1]]);
});

browserTest(
  "the map looks along a third parameter, and a forecast has its plot",
  async (page, server) => {
    const campaign = await server.create({
      kind: "calibration",
      domain: { axes: ["slope", "level", "offset"].map((name) => ({ name, min: -5, max: 5 })) },
      experiments: [
        { name: "bench", observed: simulate({ slope: 2, level: 0 }).with(1, null), sd: 0.1 },
        { name: "later", length: 1 },
      ],
      seed: 1,
    });
    const runs = (await campaign.ask(12)).map(({ id, point: { slope, level, offset } }) => ({
      suggestion: id,
      outputs: { bench: simulate({ slope, level: level + offset }), later: [10 * slope] },
    }));
    await campaign.tell(...runs);
    await campaign.ask(1);
    await campaign.get("/posterior");
    await open(page, campaign);

    await page.getByRole("img", { name: "Predictions for later", exact: true }).waitFor();
    await page.getByLabel("Outputs for later (1 value)").waitFor();
    // The offset makes up for any level, which no slice would show at both ends.
    await mapColour(page, [0.5, 0.15], TARGET);
    await mapColour(page, [0.5, 0.85], TARGET);
    await mapColour(page, [0.05, 0.5], REST);
  },
);

browserTest(
  "a calibration says what its stop waits for, in its axes' units",
  async (page, server) => {
    const campaign = await server.create({
      kind: "calibration",
      domain: { axes: [{ name: "slope", min: -5, max: 5, unit: "m/s" }] },
      experiments: [{ name: "bench", observed: simulate({ slope: 2, level: 0 }), sd: 0.1 }],
    });
    await campaign.tell({
      point: { slope: 1 },
      outputs: { bench: simulate({ slope: 1, level: 0 }) },
    });
    await campaign.get("/posterior");
    await open(page, campaign);

    const [{ detail }] = (await campaign.get()).summary.stop.waiting_for;
    const waits = page.getByRole("list", { name: "What a stop waits for" });
    assert.equal(await waits.textContent(), detail);
    await page.getByRole("cell", { name: "slope (m/s)" }).waitFor();
    await page.getByRole("img", { name: "Corner plot" }).getByText("slope (m/s)").waitFor();
    assert.doesNotMatch(await page.locator(".menu").textContent(), /Polygons|GeoTIFF/);
    await page.getByRole("button", { name: "Download" }).click();
    assert.match(String((await download(page, "Report")).bytes), /Calibration report/);
    await page.keyboard.press("Escape");
    await page.getByRole("radio", { name: "Implausibility" }).check();
    await page.getByRole("button", { name: "Download" }).click();
    assert.match(String((await download(page, "Drawing")).bytes), /<svg.*implausibility/is);
  },
);
