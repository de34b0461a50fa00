import assert from "node:assert/strict";
import { browserTest, connection, hover, mapColour, open, textOf } from "./browser.js";
import { measuredSquare, REST, SLOPE, SQUARE, TARGET } from "./campaigns.js";
import { download, save } from "./files.js";

const TRIALS = { name: "Shmoo", domain: SQUARE.domain, type: "pass_fail", seed: 1 };
const LATTICE = [0, 2, 4, 6, 8, 10].flatMap((x) => [0, 5, 10].map((y) => ({ x, y })));
/** Trials pass on the right half. */
const SHMOO = LATTICE.map((point) => ({ point, value: point.x > 5 }));

/** Lead holds on the left half, and zinc on the lower. */
const SOIL = {
  name: "Soil",
  domain: SQUARE.domain,
  outcomes: [
    { name: "lead", threshold: 55, side: "below", unit: "mg/kg" },
    { name: "<b>zinc", threshold: 55, side: "below" },
  ],
};
const CORES = SLOPE.map(({ point }) => ({
  point,
  values: { lead: 10 * point.x + 1, "<b>zinc": 10 * point.y + 1 },
}));
const [BY_LEAD, BY_ZINC] = [
  [86, 180, 233],
  [123, 82, 171],
];

const legend = (page) => textOf(page.locator(".map .legend").first());
const stored = async (campaign) =>
  (await campaign.get("/observations")).items.map(({ value, values }) => values ?? value);

browserTest(
  "a pass or a fail takes one key or one tap, and can be corrected",
  async (page, server) => {
    const campaign = await server.create(TRIALS);
    await open(page, campaign);
    await page.getByLabel("Number of points").fill("3");
    await page.keyboard.press("Enter");
    await page.locator(".suggestions .trial:focus").waitFor();

    await page.keyboard.press("Enter");
    await page.getByText("Choose Pass or Fail").waitFor();
    await page.keyboard.press("Alt+f");
    await page.keyboard.down("p");
    await page.keyboard.down("p");
    await page.keyboard.up("p");
    await page.getByText("Saved pass at").waitFor();
    await page.keyboard.press("F");
    await page.getByText("Saved fail at").waitFor();
    await page.getByRole("button", { name: "Pass", exact: true }).click();
    await page.getByRole("button", { name: "Correct reading 3" }).waitFor();
    assert.deepEqual(await stored(campaign), [true, false, true]);

    await page.getByRole("button", { name: "Correct reading 3" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Pass", pressed: true }).waitFor();
    await page.keyboard.type("f\n");
    await page.getByText("Corrected, was pass").waitFor();
    assert.deepEqual(await stored(campaign), [true, false, false]);
  },
);

browserTest(
  "a map of trials speaks of passes, and gives the boundary along an axis",
  async (page, server) => {
    const campaign = await server.create({ ...TRIALS, require: { share_at_least: 0.9 } });
    await campaign.tell(...SHMOO);
    await open(page, campaign);
    assert.match(await textOf(page.getByLabel("Answer")), /^\d+% passes.*At least 90% must pass\./);
    assert.match(await legend(page), /^fails passes \(target\).*measured a passmeasured a fail$/);
    const cell = await hover(page, [0.75, 0.5]);
    assert.match(cell.Class, /passes/);
    assert.match(cell["Chance of a pass"], /^\d+% \(<?\d+% to >?\d+%\)$/);
    assert.equal(cell.Measured, "pass");

    await page.getByLabel("Along", { exact: true }).selectOption("x");
    await page.getByRole("img", { name: "Crossings of x for each y" }).waitFor();
    await page.getByText("As a table").click();
    const crossings = await page
      .getByLabel("Crossings", { exact: true })
      .locator(".value")
      .allTextContents();
    assert.deepEqual(
      crossings.map((at) => at > 4 && at < 6),
      Array(11).fill(true),
      String(crossings),
    );
    const { name, bytes } = await download(page, "Save the crossings");
    assert.equal(name, "Shmoo boundary.csv");
    assert.match(String(bytes), /y,x,lower,upper,target,sure/);
  },
);

browserTest("a limit is typed, listed and drawn as one", async (page, server) => {
  const campaign = await measuredSquare(server);
  await campaign.tell({ point: { x: 9, y: 5 }, value: ">40" });
  await open(page, campaign);
  await page.getByRole("button", { name: "Add a reading" }).click();
  const dialog = page.getByRole("dialog");
  for (const [label, text] of [
    ["x", "1"],
    ["y", "5"],
    ["Reading", "<LOD"],
  ])
    await dialog.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
  await page.getByText("Type the limit as a number").waitFor();
  await dialog.getByLabel("Reading", { exact: true }).fill("< 20,50");
  await page.keyboard.press("Enter");

  await page.getByRole("cell", { name: "<20.50" }).waitFor();
  assert.equal((await stored(campaign)).at(-1), "<20.50");
  await page.locator(".stage .symbol.under").waitFor();
  assert.match(await legend(page), /under a limit, so below 55over a limit, on either side/);
  assert.equal((await hover(page, [0.14, 0.5])).Measured, "<20.50");
});

browserTest("several outcomes have a field each, which may stay empty", async (page, server) => {
  const outcomes = [...SOIL.outcomes, { name: "grows", type: "pass_fail" }];
  const campaign = await server.create({ ...SOIL, outcomes });
  await open(page, campaign);
  await page.getByLabel("Number of points").fill("2");
  await page.keyboard.press("Enter");
  await page.locator(".suggestions input:focus").waitFor();
  await page.keyboard.type("<5\n12\np");
  await page.getByText("Saved lead <5 mg/kg, <b>zinc 12, grows pass at").waitFor();
  await page.keyboard.type("\n\n\n");
  await page.getByText("Give at least one of the readings.").waitFor();
  await page.getByLabel("<b>zinc at").fill("70");
  await page.getByRole("button", { name: "Save", exact: true }).click();

  await page.getByRole("button", { name: "Correct reading 2" }).waitFor();
  await page.getByRole("button", { name: "Correct reading 1" }).click();
  await page.getByRole("dialog").getByLabel("<b>zinc").fill("");
  await page.keyboard.press("Enter");
  await page.getByText("Corrected, was lead <5, <b>zinc 12, grows pass").waitFor();
  assert.deepEqual(await stored(campaign), [{ lead: "<5", grows: true }, { "<b>zinc": 70 }]);
});

browserTest(
  "a joint map shows which outcome limits where, and each by itself",
  async (page, server) => {
    const campaign = await server.create(SOIL);
    await campaign.tell(...CORES);
    await open(page, campaign);
    await mapColour(page, [0.14, 0.14], TARGET);
    await mapColour(page, [0.86, 0.14], BY_LEAD);
    await mapColour(page, [0.14, 0.86], BY_ZINC);
    const cell = await hover(page, [0.32, 0.95]);
    assert.equal(cell.Class, "limited by <b>zinc");
    assert.equal(Math.round(Number.parseFloat(cell.lead)), 31);
    // Each holds on 6 of 11 lines of cells.
    assert.match(
      await textOf(page.getByLabel("Answer")),
      /^30% meets both rules.*leadbelow 55 mg\/kg on 55%/,
    );

    await page.getByLabel("Outcome", { exact: true }).selectOption("<b>zinc");
    await mapColour(page, [0.86, 0.14], TARGET);
    await mapColour(page, [0.14, 0.86], REST);
    await page.getByRole("button", { name: "Download" }).click();
    assert.equal(JSON.parse((await download(page, "Polygons: best guess")).bytes).area, 66);

    await page.goto(server.url);
    await page
      .getByText("Where lead is below 55 mg/kg and <b>zinc is below 55, over x, y")
      .waitFor();
    await page.getByText("30% meets both rules").waitFor();
  },
);

browserTest("a campaign of trials is created from a measured map", async (page, server) => {
  await page.goto(`${server.url}/#/new`);
  const rows = ["x,y,margin", ...SLOPE.map(({ point, value }) => `${point.x},${point.y},${value}`)];
  await page.locator(".drop-zone input").setInputFiles(await save(server, "last.csv", rows));
  await page.getByLabel("A reading is").selectOption("pass_fail");
  await page.getByLabel("Chance of a pass on the boundary").fill("75");
  await page.getByText("Guesses and lapses").click();
  await page.getByLabel("Passes by a guess").fill("50%");
  await page.getByRole("button", { name: "Create campaign" }).click();
  await connection(page, "Live");

  await page.getByText("Where a trial passes over 75% of the time").waitFor();
  const { type, threshold, guess_rate } = await server.campaign(page.url().split("/").at(-1)).get();
  assert.deepEqual([type, threshold, guess_rate], ["pass_fail", 0.75, 0.5]);
});

browserTest("a file of passes and fails starts a campaign of trials", async (page, server) => {
  await page.goto(`${server.url}/#/new`);
  const rows = SHMOO.map(({ point, value }) => `${point.x},${point.y},${value ? "P" : "F"}`);
  const path = await save(server, "shmoo.csv", ["x,y,result", ...rows]);
  await page.locator(".drop-zone input").setInputFiles(path);
  await page.getByText("result passes in 50% of the trials").waitFor();
  await page.getByRole("button", { name: "Create campaign" }).click();
  await page.getByText("Where a trial passes, over x, y").waitFor();
});

browserTest("a slip is suspect only in its own outcome", async (page, server) => {
  const campaign = await server.create(SOIL);
  await campaign.tell(...CORES, { point: { x: 5, y: 5 }, values: { lead: 5100, "<b>zinc": 51 } });
  await open(page, campaign);
  await page.getByRole("row", { name: "5100" }).getByText("Suspect lead").waitFor();
  assert.match(await legend(page), /suspect/);
  await page.getByLabel("Outcome", { exact: true }).selectOption("<b>zinc");
  await page.getByText("Only <b>zinc is shown.").waitFor();
  assert.doesNotMatch(await legend(page), /suspect/);
});

browserTest(
  "a series' small maps show where all of several outcomes hold",
  async (page, server) => {
    const points = [...Array(121).keys()].map((cell) => {
      const [x, y] = [cell % 11, Math.floor(cell / 11)];
      const lead = x < 2 ? "<15" : 10 * x + 1;
      return { point: { x, y }, values: y === 0 ? { lead } : { lead, "<b>zinc": 10 * y + 1 } };
    });
    const series = await server.createSeries({ ...SOIL, history: [{ name: "May", points }] });
    await page.goto(series.url);
    await page.getByText("Where lead is below 55 mg/kg and <b>zinc is below 55").waitFor();
    const unsettled = [150, 154, 160];
    for (const [spot, colour] of [
      [[0.05, 0.3], TARGET],
      [[0.05, 0.9], REST],
      [[0.05, 0.04], unsettled],
      [[0.9, 0.04], REST],
    ])
      await mapColour(page, spot, colour, '[aria-label="Map of May"] canvas');
  },
);
