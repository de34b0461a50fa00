/** @file Each task of docs/guide.md, done in the browser alone. The API is only read, to check. */

import assert from "node:assert/strict";
import { browserTest, connection, textOf } from "./browser.js";
import { download, drop, save } from "./files.js";
import { fill, fillList, finish, follow, item, press, range, stored } from "./forms.js";

const steps = (from, to, step) =>
  Array.from({ length: Math.round((to - from) / step) + 1 }, (_, index) => from + index * step);

/** A CSV file with no quotes, as an object a row. */
function rowsOf({ bytes }) {
  const [header, ...rows] = String(bytes).trim().split(/\r?\n/);
  const names = header.split(",");
  return rows.map((row) => Object.fromEntries(row.split(",").map((cell, at) => [names[at], cell])));
}

async function fromMenu(page, name) {
  await press(page, "Download");
  return download(page, name);
}

async function askForList(page, count) {
  await page.getByLabel("Number of points").fill(String(count));
  return rowsOf(await download(page, "Ask as a spreadsheet"));
}

async function upload(page, server, name, rows) {
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => row.join(","));
  await page.getByLabel("Upload readings").setInputFiles(await save(server, name, lines));
}

/** Asks for a batch, and answers each row from the keyboard with what `measure` gives for its point. */
async function measureBatch(page, count, measure) {
  await page.getByLabel("Number of points").fill(String(count));
  await press(page, "Ask for");
  const rows = page.locator(".suggestions > li");
  await rows.nth(count - 1).waitFor();
  await rows.first().locator(":focus").waitFor();
  for (const text of await rows.locator(".point").allTextContents()) {
    const pairs = [...text.replaceAll("−", "-").matchAll(/(\w+)\s=\s([^\s,]+)/g)];
    await page.keyboard.type(measure(Object.fromEntries(pairs.map((pair) => pair.slice(1)))));
  }
  await page.getByText("No point is waiting").waitFor();
}

async function addReading(page, entries) {
  await press(page, "Add a reading");
  await fill(page.getByRole("dialog"), entries);
  await press(page.getByRole("dialog"), "Save");
}

async function startWithoutFile(page, server, axes) {
  await page.goto(server.url);
  await follow(page, "I have no file");
  await fillList(page, "Axis", axes);
}

browserTest("map a wafer", async (page, server) => {
  const sites = steps(-70, 70, 14)
    .flatMap((x) => steps(-70, 70, 14).map((y) => [x, y]))
    .filter(([x, y]) => x * x + y * y <= 4900);
  const wafers = steps(1, 8, 1);
  const thickness = (x, y, w) =>
    101.5 + Math.sin(w) - ((x - 9 * Math.sin(2 * w)) ** 2 + (y - 9 * Math.sin(3 * w)) ** 2) / 400;
  const history = await save(server, "wafers.csv", [
    `x,y,${wafers.map((w) => `wafer${w}`)}`,
    ...sites.map(([x, y]) => `${x},${y},${wafers.map((w) => thickness(x, y, w).toFixed(2))}`),
  ]);
  await page.goto(server.url);
  await follow(page, "New campaign");
  await follow(page, "Series");
  await page.getByLabel("Drop files here").setInputFiles(history);
  await fill(page, {
    Threshold: 95,
    "Advise stopping at an F1 of": "0,9",
    "Budget of measurements": 6,
  });
  const lot = await finish(page, server, "Create series");
  assert.deepEqual(
    [lot.name, lot.sample_count, lot.cell_count, lot.side, lot.target_f1],
    ["wafers", 8, sites.length, "below", 0.9],
  );

  await press(page, "Start the next sample");
  await page.keyboard.type("lot 7 slot 3\n");
  await measureBatch(page, 6, ({ x, y }) => `${101 - ((x - 8) ** 2 + y ** 2) / 380}\n`);
  await connection(page, "Live");
  assert.equal(rowsOf(await fromMenu(page, "Whole map")).length, sites.length);
  assert.equal(String((await fromMenu(page, "Picture")).bytes.subarray(1, 4)), "PNG");

  await follow(page, "wafers");
  await page.getByRole("listitem", { name: "lot 7 slot 3" }).waitFor();
  assert.equal(rowsOf(await download(page, "Download the samples")).at(-1).name, "lot 7 slot 3");
  await press(page, "Replay the history");
  await page.getByRole("region", { name: /sav/i }).locator("svg").first().waitFor();
  await press(page, "Make the plan");
  assert.equal(rowsOf(await download(page, "Download the plan")).length, 13);

  await follow(page, "Settings");
  await fill(page, {
    "Moving takes time, so keep routes short": true,
    "Speed along x, a second": 5,
    "Speed along y, a second": 5,
    "Seconds for one reading": 2,
  });
  const { travel } = await finish(page, server, "Save changes");
  assert.deepEqual(travel, { speed: { x: 5, y: 5 }, reading_seconds: 2 });
});

browserTest("shmoo a chip", async (page, server) => {
  const clocks = steps(100, 1000, 150);
  const least = (mhz) => 0.71 + mhz ** 2 / 2.2e6;
  const lines = steps(60, 130, 5).map(
    (v) =>
      `${(v / 100).toFixed(2)},${clocks.map((f) => (v / 100 > 0.66 + (f * f) / 2e6 ? "P" : "F"))}`,
  );
  await page.goto(server.url);
  await page.getByRole("link", { name: "Start from a file" }).waitFor();
  await drop(page, await save(server, "last_chip.csv", [`volts\\mhz,${clocks}`, ...lines]));
  await fill(page, {
    "Along volts, the value": "never falls",
    "Along mhz, the value": "never rises",
    "Budget of measurements": 150,
  });
  const { name, type, domain } = await finish(page, server);
  assert.deepEqual(
    [name, type, ...domain.axes.map(({ monotonic }) => monotonic)],
    ["last_chip", "pass_fail", "increasing", "decreasing"],
  );

  for (const count of [8, 8, 8])
    await measureBatch(page, count, ({ volts, mhz }) => (volts > least(mhz) ? "p" : "f"));
  await connection(page, "Live");
  const crossings = rowsOf(await download(page, "Save the crossings"));
  assert.deepEqual(
    crossings.map(({ mhz }) => Number(mhz)),
    clocks,
  );
  for (const { mhz, volts } of crossings)
    assert(Math.abs(volts - least(mhz)) < 0.15, `${volts} V at ${mhz} MHz`);
});

browserTest("survey soil for two metals", async (page, server) => {
  const metres = (...axis) => ({ ...range(...axis), Unit: "m" });
  await startWithoutFile(page, server, [metres("x", 0, 200, 10), metres("y", 0, 120, 10)]);
  await press(page, "Add an outcome");
  const rule = { "Unit of the value": "mg/kg", "Scale of the values": "logarithmic" };
  await fillList(page, "Outcome", [
    { Name: "lead", Threshold: 200, ...rule },
    { Name: "zinc", Threshold: 300, ...rule },
  ]);
  const { outcomes } = await finish(page, server);
  assert.deepEqual(
    outcomes.map((one) => [one.name, one.threshold, one.side, one.value_scale, one.unit]),
    [
      ["lead", 200, "below", "log", "mg/kg"],
      ["zinc", 300, "below", "log", "mg/kg"],
    ],
  );

  const bags = (await askForList(page, 16)).map((bag) => {
    const lead = 4 + 900 * Math.exp(-((bag.x - 50) ** 2 + (bag.y - 60) ** 2) / 1200);
    return { ...bag, lead: lead < 10 ? "<10" : Math.trunc(lead) };
  });
  await upload(page, server, "lead.csv", bags);
  await page.getByText("Stored 16 rows").waitFor();
  const zinc = (bag) => ({ ...bag, zinc: Math.trunc(60 * Math.exp(bag.x / 100)) });
  await upload(page, server, "both.csv", bags.map(zinc));
  await page.getByText("16 corrected").waitFor();

  // Zinc passes 300 at x = 100 ln 5, which is 161.
  const edge = rowsOf(await fromMenu(page, "Whole map")).filter(({ x }) => Number(x) === 200);
  assert.deepEqual(new Set(edge.map(({ limiting }) => limiting)), new Set(["zinc"]));
});

browserTest("screen a formulation", async (page, server) => {
  await startWithoutFile(page, server, [
    range("binder", "0,1", "0,6", "0,05"),
    range("pigment", 0.1, 0.4, 0.05),
    range("thinner", 0.1, 0.8, 0.05),
    { Name: "solvent", "It takes": "categories", Categories: "water, ethanol\n" },
  ]);
  await page.getByText("Constraints, and").click();
  const weights = { "Weight of binder": 1, "Weight of pigment": 1, "Weight of thinner": 1 };
  await fillList(page, "Constraint", [{ ...weights, "The sum equals": 1 }]);
  await fill(page, {
    "Find where the value is": "inside a window",
    "Lower limit": 40,
    "Upper limit": 60,
    "Scale of the values": "logarithmic",
    "Budget of measurements": 96,
  });
  const { domain, threshold } = await finish(page, server);
  assert.deepEqual(
    [threshold, domain.axes[3].values, domain.constraints],
    [[40, 60], ["water", "ethanol"], [{ terms: { binder: 1, pigment: 1, thinner: 1 }, equals: 1 }]],
  );

  const viscosity = ({ binder, pigment }) => 10 * Math.exp(4 * binder + Number(pigment));
  for (const count of [8, 8, 8]) await measureBatch(page, count, (at) => `${viscosity(at)}\n`);
  await press(page, "Download");
  await page.getByRole("button", { name: "Cells that are certain" }).click();
  await fill(page, { "Confidence (%)": 90 });
  const map = await download(page.getByRole("dialog"), "Save");
  const recipes = rowsOf(map).filter(({ certain }) => certain === "true");
  assert.match(map.name, /certain at 90%\.csv$/);
  assert(recipes.length > 0);
  for (const recipe of recipes) assert(viscosity(recipe) > 40 && viscosity(recipe) < 60);

  await fill(page, { "At solvent": "ethanol" });
  await connection(page, "Live");
  assert.match(String((await fromMenu(page, "Drawing")).bytes), /ethanol/);
});

browserTest("go round a circle", async (page, server) => {
  await startWithoutFile(page, server, [
    { ...range("azimuth", 0, 360, 5), Period: 360 },
    range("elevation", 0, 60, 5),
  ]);
  await fill(page, { "Find where the value is": "above a threshold", Threshold: 3 });
  await finish(page, server);
  await addReading(page, { Reading: "4,2", azimuth: -10, elevation: 20 });

  await page.getByRole("cell", { name: "350", exact: true }).waitFor();
});

browserTest(
  "work by hand from a spreadsheet, and fix a mistake",
  async (page, server) => {
    await startWithoutFile(page, server, [
      range("temperature", 120, 200, 10),
      range("minutes", 5, 60, 5),
    ]);
    await fill(page, { "Find where the value is": "above a threshold", Threshold: 80 });
    await finish(page, server);
    const list = await askForList(page, 12);
    const { items } = await stored(page, server, "/suggestions");
    assert.deepEqual(new Set(items.map(({ expires_at }) => expires_at)), new Set([null]));
    const filled = list.map((row) => ({
      ...row,
      value: 20 + row.temperature / 4 + row.minutes / 2,
    }));
    await upload(page, server, "eight.csv", [...filled.slice(0, 8), ...list.slice(8)]);
    await page.getByText("Stored 8 rows; 0 already stored, 4 skipped").waitFor();
    assert.equal(rowsOf(await fromMenu(page, "Work list")).length, 4);
    await upload(page, server, "twelve.csv", filled);
    await page.getByText("Stored 4 rows; 8 already stored").waitFor();

    await addReading(page, { Reading: 750, temperature: 160, minutes: 30 });
    await page.getByRole("row", { name: "750" }).getByText("Suspect").waitFor();
    await press(page, "Correct reading 13");
    await page.keyboard.type("75\n");
    await page.getByText("Corrected, was 750").waitFor();
    await press(page, "Retract reading 13");
    await press(page, "Retract");
    await page.getByText("Retracted", { exact: true }).waitFor();
    await upload(
      page,
      server,
      "edited.csv",
      filled.with(0, { ...filled[0], value: filled[0].value + 0.5 }),
    );
    await press(page, "Replace the stored values");
    await page.getByText("1 corrected").waitFor();

    const exported = await fromMenu(page, "Whole campaign");
    await follow(page, "Settings");
    await fill(page, { Threshold: 85, "The map is": "rough (Matérn 3/2)" });
    await fill(item(page, "Axis 1"), { To: 220 });
    const oven = await finish(page, server, "Save changes");
    assert.deepEqual(
      [oven.threshold, oven.model.kernel, oven.domain.axes[0].max, oven.observation_count],
      [85, "matern32", 220, 12],
    );
    assert.match(await textOf(page.locator(".heading")), /above 85/);

    await follow(page, "Campaigns");
    await follow(page, "Import");
    await page
      .getByLabel("Drop an export")
      .setInputFiles(await save(server, "oven.json", [exported.bytes]));
    await connection(page, "Live");
    const copy = await stored(page, server);
    assert.notEqual(copy.id, oven.id);
    assert.deepEqual([copy.threshold, copy.observation_count], [80, 12]);
  },
  { expectedErrors: /409/ },
);
