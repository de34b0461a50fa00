import assert from "node:assert/strict";
import { browserTest, connection, textOf } from "./browser.js";
import { SLOPE } from "./campaigns.js";
import { drop, save } from "./files.js";
import { finish } from "./forms.js";

const WAFER = ["x;y;thickness", "0;0;1,5", "0;1;2,5", "1;0;3,5", "1;1;4,5"];

const choose = (page, path) => page.locator(".drop-zone input").setInputFiles(path);

browserTest(
  "a file dropped on the front page is previewed and becomes a campaign",
  async (page, server) => {
    await page.goto(server.url);
    await page.getByRole("link", { name: "Start from a file" }).waitFor();
    await drop(page, await save(server, "wafer.csv", WAFER));
    await page.getByText("thickness runs from 1.5 to 4.5, with a mean of 3, over x, y").waitFor();

    await page.getByLabel("Name", { exact: true }).fill("Wafer 7");
    await page.getByLabel("Find where the value is").selectOption("between");
    await page.getByLabel("Lower limit").fill("2,25");
    await page.getByLabel("Upper limit").fill("4");
    const { name, side, threshold, cell_count } = await finish(page, server);

    assert.deepEqual([name, side, threshold, cell_count], ["Wafer 7", "between", [2.25, 4], 4]);
  },
);

browserTest(
  "an ambiguous file offers its choices, and then its columns",
  async (page, server) => {
    await page.goto(`${server.url}/#/new`);
    const rows = ["a,b,c,purity,yield", "0,0,5,90,10", "0,1,6,91,20", "1,0,7,92,30", "1,1,8,93,40"];
    const file = { name: "screen.csv", mimeType: "text/csv", buffer: Buffer.from(rows.join("\n")) };
    await page.getByLabel("Drop a file here").setInputFiles(file);
    await page.getByRole("button", { name: "purity: 90 to 93" }).click();
    for (const name of ["a: 0 to 1", "b: 0 to 1", "c: 5 to 8"]) await page.getByLabel(name).check();
    await page.getByRole("button", { name: "Use these as the axes" }).click();
    await page.getByText("purity runs from 90 to 93").waitFor();

    await page.getByLabel("Column of values").selectOption({ label: "yield" });
    await page.getByRole("checkbox", { name: "c", exact: true }).uncheck();
    await page.getByText("yield runs from 10 to 40, with a mean of 25, over a, b.").waitFor();
    await page.getByLabel("Threshold").fill("25");

    assert.deepEqual((await finish(page, server)).axes, ["a", "b"]);
  },
  { expectedErrors: /422/ },
);

browserTest(
  "a file that cannot be read says why, and is read again once it is mended",
  async (page, server) => {
    await page.goto(`${server.url}/#/new`);
    await drop(page, await save(server, "notes.txt", ["nothing but words"]));
    await page.getByRole("alert").getByText("The file was not read").waitFor();
    assert(await page.getByRole("button", { name: "Create campaign" }).isDisabled());

    await choose(page, await save(server, "notes.txt", ["still words"]));
    await page.getByRole("alert").getByText("The file was not read").waitFor();
    await choose(page, await save(server, "notes.txt", WAFER));
    await page.getByText("Read 4 values").waitFor();
  },
  { expectedErrors: /4(00|22)/ },
);

browserTest(
  "creating again after a lost answer makes one campaign",
  async (page, server, relay) => {
    await page.goto(`${relay.url}/#/new`);
    await choose(page, await save(server, "wafer.csv", WAFER));
    await page.getByLabel("Threshold").fill("3");
    relay.loseAnswer(/^POST .v1.campaigns$/);
    await page.getByRole("button", { name: "Create campaign" }).click();
    await page.getByText("The server cannot be reached").waitFor();
    await finish(page, server);

    assert.equal((await server.call("GET", "campaigns")).items.length, 1);
  },
  { expectedErrors: /net::ERR_/ },
);

browserTest(
  "a dropped file that is saved after its preview is read again",
  async (page, server) => {
    await page.goto(`${server.url}/#/new`);
    await drop(page, await save(server, "wafer.csv", WAFER));
    await page.getByText("Read 4 values").waitFor();
    await page.getByLabel("Threshold").fill("3");
    await save(server, "wafer.csv", [...WAFER, "2;0;5,5", "2;1;6,5"]);
    await page.getByRole("button", { name: "Create campaign" }).click();
    await page.getByText("Read 6 values").waitFor();

    assert.equal((await finish(page, server)).cell_count, 6);
  },
);

browserTest(
  "a chosen file that is saved after its preview is never used as it was",
  async (page, server) => {
    await page.goto(`${server.url}/#/new`);
    await choose(page, await save(server, "wafer.csv", WAFER));
    await page.getByText("Read 4 values").waitFor();
    await page.getByLabel("Threshold").fill("3");
    const path = await save(server, "wafer.csv", [...WAFER, "2;0;5,5", "2;1;6,5"]);
    await page.getByRole("button", { name: "Create campaign" }).click();
    await page.getByText("“wafer.csv” has changed").waitFor();
    await choose(page, path);

    const { cell_count, threshold } = await finish(page, server);
    assert.deepEqual([cell_count, threshold], [6, 3]);
  },
);

browserTest(
  "a column that is headed by a number is the one that is read",
  async (page, server) => {
    await page.goto(`${server.url}/#/new`);
    const rows = ["x,y,1,2,3", "0,0,10,20,30", "0,1,11,21,31", "1,0,12,22,32", "1,1,13,23,33"];
    await choose(page, await save(server, "runs.csv", rows));
    await page.getByRole("button", { name: "1: 10 to 13" }).click();
    await page.getByText("1 runs from 10 to 13").waitFor();

    for (const [label, range] of Object.entries({ 3: "30 to 33", 1: "10 to 13", 2: "20 to 23" })) {
      await page.getByLabel("Column of values").selectOption({ label });
      await page.getByText(new RegExp(`${label} runs from ${range}.* over x, y\\.`)).waitFor();
    }
  },
  { expectedErrors: /422/ },
);

browserTest(
  "a filler is shown in its row, and can be left out",
  async (page, server) => {
    await page.goto(`${server.url}/#/new`);
    const rows = SLOPE.map(({ point, value }) => `${point.x},${point.y},${value}`);
    await choose(page, await save(server, "wafer.csv", ["x,y,depth", ...rows.with(5, "3,3,-999")]));
    assert.equal(await page.locator(".excerpt [aria-current=true]").textContent(), "3,3,-999");
    assert.doesNotMatch(await page.locator("main").textContent(), /\w=/);
    await page.getByRole("button", { name: "-999 means no value" }).click();

    await page.getByText("depth runs from 0 to 101").waitFor();
  },
  { expectedErrors: /422/ },
);

browserTest(
  "the question that a file of points raises is settled on the form",
  async (page, server) => {
    await page.goto(`${server.url}/#/new`);
    await choose(page, await save(server, "wafer.csv", WAFER));
    await page.getByLabel("Threshold").fill("3");
    await page.getByText("listed points").click();
    await page
      .getByLabel("can be measured")
      .setInputFiles(await save(server, "sites.csv", ["x\ty", "0\t0", "1,000\t1"]));
    await page.getByRole("button", { name: "Create campaign" }).click();
    await page.getByRole("button", { name: "follow a comma" }).click();
    await connection(page, "Live");

    const { domain } = await server.campaign(page.url().split("/").at(-1)).get();
    assert.deepEqual(domain.candidates, [
      { x: 0, y: 0 },
      { x: 1, y: 1 },
    ]);
  },
  { expectedErrors: /422/ },
);

const YARD = ["x,y,lead", ...SLOPE.map(({ point, value }) => `${point.x},${point.y},${value}`)];

async function describeYard(page, server) {
  await page.goto(`${server.url}/#/new`);
  await choose(page, await save(server, "yard.csv", YARD));
  await page.getByLabel("Threshold").fill("55");
  for (const group of ["Pass or fail", "Units, periods", "listed points", "More settings"])
    await page.getByText(group).click();
}

async function chooseOutline(page, server, corners) {
  const outline = { type: "Polygon", coordinates: [[...corners, corners[0]]] };
  const path = await save(server, "site.geojson", [JSON.stringify(outline)]);
  await page.getByLabel("Outline of the site").setInputFiles(path);
}

browserTest(
  "units, a requirement, a smallest feature and a site are taken",
  async (page, server) => {
    await describeYard(page, server);
    await page.getByText(/told to stop once .* F1 of 0\.9/).waitFor();
    const typed = {
      "Unit of the value": "mg/kg",
      "Percentage of the map": "1,1 %",
      "Unit of x": "m",
      "Unit of y": "ft",
      "Coordinate system": "EPSG:28992",
      "Smallest feature": "2,5; 4",
    };
    for (const [label, text] of Object.entries(typed)) await page.getByLabel(label).fill(text);
    await page.getByLabel("To pass").selectOption("at least");
    await chooseOutline(page, server, [
      [-1, -1],
      [5, -1],
      [5, 11],
      [-1, 11],
    ]);
    const { unit, require, smallest_feature, domain } = await finish(page, server);

    assert.deepEqual(
      [unit, require, smallest_feature],
      ["mg/kg", { share_at_least: 0.011 }, { x: 2.5, y: 4 }],
    );
    assert.deepEqual(
      [domain.crs, ...domain.axes.map((axis) => axis.unit)],
      ["EPSG:28992", "m", "ft"],
    );
    const { points } = await server.campaign(page.url().split("/").at(-1)).get("/map");
    assert(Math.max(...points.x) <= 5 && Math.max(...points.y) === 10);
  },
);

browserTest(
  "a percentage or an outline that cannot be right is refused, and can be mended",
  async (page, server) => {
    const refusal = async (cause) => {
      await page.getByRole("button", { name: "Create campaign" }).click();
      return textOf(page.getByRole("alert").filter({ hasText: cause }));
    };
    await describeYard(page, server);
    await page.getByLabel("Percentage of the map").fill("850");
    assert.equal(await refusal("percentage"), "A percentage runs from 0 to 100.");
    await page.getByLabel("Percentage of the map").fill("85");

    await page
      .getByLabel("Outline of the site")
      .setInputFiles(await save(server, "site.kml", ["<kml/>"]));
    assert.match(await refusal("GeoJSON"), /^The file was not read/);
    await chooseOutline(page, server, [
      [500, 500],
      [600, 500],
      [600, 600],
    ]);
    assert.match(await refusal("500"), /600/);

    await page.getByRole("button", { name: "Remove" }).click();
    await page.getByLabel("Smallest feature").fill("2,5");
    const { require, smallest_feature } = await finish(page, server);
    assert.deepEqual([require, smallest_feature], [{ share_at_most: 0.85 }, 2.5]);
  },
  { expectedErrors: /422/ },
);
