import assert from "node:assert/strict";
import { browserTest, connection, textOf } from "./browser.js";
import { measuredSquare, SLOPE, SQUARE } from "./campaigns.js";
import { download, drop, save } from "./files.js";
import { fill, fillList, finish, item, press, refusalOf, stored } from "./forms.js";

const TABLE = ["x,y,depth", ...SLOPE.map(({ point, value }) => `${point.x},${point.y},${value}`)];
const LOT = { ...SQUARE, name: "Lot", history: [{ name: "slot 1", points: SLOPE }] };

/** Saves the form, and gives what it sent. */
async function sentChanges(page, server) {
  const sending = page.waitForRequest((request) => request.method() === "PATCH");
  await finish(page, server, "Save changes");
  return (await sending).postDataJSON();
}

browserTest("only what was changed is sent, so another's change stays", async (page, server) => {
  const campaign = await measuredSquare(server, {
    budget: 50,
    tags: ["old"],
    noise_sd: 0.1 + 0.2,
    smallest_feature: { y: 2 },
    require: { share_at_least: 0.07 },
  });
  await page.goto(`${campaign.url}/settings`);
  assert.equal(await page.getByLabel("Percentage of the map").inputValue(), "7");
  assert.equal(await page.getByLabel("Smallest feature").inputValue(), "-; 2");
  await campaign.change({ threshold: 60 });
  await fill(page, {
    Tags: "old, new",
    Threshold: "55,0",
    "Budget of measurements": "",
    "To pass, what is found must cover": "at most",
  });

  assert.deepEqual(await sentChanges(page, server), {
    tags: ["old", "new"],
    budget: null,
    require: { share_at_most: 0.07 },
  });
  assert.equal((await campaign.get()).threshold, 60);
});

browserTest(
  "a changed axis keeps all of the domain that the form does not show",
  async (page, server) => {
    const domain = {
      axes: [
        { name: "x", min: 0, max: 10, type: "integer" },
        { name: "y", min: 0, max: 10, step: 1 / 3 },
        { name: "salt", values: ["1,2-diol", "none"] },
      ],
      region: {
        polygon: [
          [0, 0],
          [20, 0],
          [0, 20],
        ].map(([x, y]) => ({ x, y })),
      },
    };
    const campaign = await server.create({ ...SQUARE, domain });
    await campaign.tell({ point: { x: 1, y: 1, salt: "none" }, value: 1 });
    const before = (await campaign.get()).domain;
    await page.goto(`${campaign.url}/settings`);
    const [x, salt] = [item(page, "Axis 1"), item(page, "Axis 3")];
    await fill(x, { Name: "z", To: 12 });
    await salt.getByLabel("Categories").press("Control+End");
    await page.keyboard.type("\nKCl");
    await press(page, "Save changes");
    await page
      .getByRole("alert")
      .getByText(/axis|axes/)
      .waitFor();
    await fill(x, { Name: "x" });

    before.axes[0].max = 12;
    before.axes[2].values.push("KCl");
    assert.deepEqual(await sentChanges(page, server), { domain: before });
  },
  { expectedErrors: /422/ },
);

browserTest("a grid with a mask cannot be moved under it", async (page, server) => {
  const campaign = await server.create({ ...SQUARE, domain: { ...SQUARE.domain, mask: [3, 100] } });
  await page.goto(`${campaign.url}/settings`);
  const x = item(page, "Axis 1");
  assert(await x.getByLabel("From").isDisabled());
  assert.equal(await page.getByRole("button", { name: /(Add an|Remove) axis/i }).count(), 0);
  await press(page, "Lift this limit");
  await fill(x, { From: 1 });

  assert.equal((await finish(page, server, "Save changes")).cell_count, 110);
});

browserTest("an outcome is added to a campaign, and taken away again", async (page, server) => {
  const campaign = await server.create({ ...SQUARE, outcome: "lead", unit: "ppm" });
  await page.goto(`${campaign.url}/settings`);
  await press(page, "Add an outcome");
  await fillList(page, "Outcome", [{}, { Name: "boot", "A reading is": "a pass or a fail" }]);
  await finish(page, server, "Save changes");
  await page.getByText("Where lead is above 55 ppm and boot passes").waitFor();

  await page.goto(`${campaign.url}/settings`);
  await press(page, "Remove Outcome 1");
  await finish(page, server, "Save changes");
  await page.getByText("Where boot passes, over").waitFor();
});

browserTest(
  "a slip in a calibration's data is mended, and its runs are scored again",
  async (page, server) => {
    const campaign = await server.create({
      kind: "calibration",
      domain: { axes: [{ name: "k", min: 0, max: 1 }] },
      experiments: [{ name: "decay", observed: [20, null, 1], sd: [0.1, null, 0.2] }],
    });
    await campaign.tell({ point: { k: 0.5 }, outputs: { decay: [2, 9, 4] } });
    await page.goto(`${campaign.url}/settings`);
    assert.equal(await page.getByLabel("Measured values").inputValue(), "20; -; 1");
    await fill(page, { "Measured values": "2; -; 1; x" });
    await press(page, "Save changes");
    assert.match(await refusalOf(page, "Measured values"), /“x” is not a number/);
    await fill(page, { "Measured values": "2; -; 1" });

    assert.deepEqual(Object.keys(await sentChanges(page, server)), ["experiments"]);
    // (2 − 2)² + (4 − 1)²
    assert.deepEqual(await campaign.values(), [9]);
  },
);

browserTest(
  "priors are added from a file and a campaign, each once, and removed",
  async (page, server, relay) => {
    await measuredSquare(server, { name: "Yesterday" });
    const campaign = await server.create(SQUARE);
    await page.goto(`${relay.to(campaign).url}/settings`);
    await fill(page, { Threshold: 60 });
    relay.loseAnswer(/^POST .*priors$/);
    await page.getByLabel("Add a file").setInputFiles(await save(server, "scan.csv", TABLE));
    await press(page, "Send again");
    await page.getByRole("listitem").getByText("16 values").waitFor();
    await press(page, "Add another campaign");
    await press(page, "Add");
    await page.getByRole("button", { name: "Remove Yesterday" }).waitFor();
    const names = async () => (await campaign.get()).priors.map(({ name }) => name);
    assert.deepEqual(await names(), ["scan.csv", "Yesterday"]);

    await press(page, "Remove scan.csv");
    await press(page.getByRole("dialog"), "Remove");
    await page.getByRole("button", { name: "Remove scan.csv" }).waitFor({ state: "detached" });
    assert.deepEqual(await sentChanges(page, server), { threshold: 60 });
    assert.deepEqual(await names(), ["Yesterday"]);
  },
  { expectedErrors: /net::ERR_/ },
);

browserTest(
  "samples are added to a series together, after their questions, and once",
  async (page, server, relay) => {
    const series = await server.createSeries(LOT);
    await page.goto(relay.to(series).url);
    await page
      .getByLabel("Add samples")
      .setInputFiles([
        await save(server, "slot 2.csv", TABLE),
        await save(server, "slot 3.csv", TABLE.with(6, "3,3,-999")),
      ]);
    const answer = page
      .getByRole("region", { name: "slot 3.csv" })
      .getByText("-999 means no value");
    await answer.waitFor();
    relay.loseAnswer(/^POST .*samples$/);
    await answer.click();
    await press(page, "Send again");
    await page.getByText("Added 2 samples.").waitFor();

    const { items } = await series.get("/samples");
    assert.deepEqual(
      items.map(({ readings }) => readings),
      [16, 16, 15],
    );
  },
  { expectedErrors: /422|net::ERR_/ },
);

browserTest(
  "a series is exported, deleted, and imported once by dropping its file",
  async (page, server, relay) => {
    const series = await server.createSeries(LOT);
    await page.goto(`${relay.to(series).url}/settings`);
    const { name, bytes } = await download(page, "Export");
    await press(page, "Delete…");
    assert.match(await textOf(page.getByRole("dialog")), /Delete Lot\? You lose its 1 sample,/);
    await press(page, "Delete");
    await page.getByRole("link", { name: "Start from a file" }).waitFor();

    await drop(page, await save(server, "other.json", ["{}"]));
    await page.getByText("not the export of a campaign or of a series").waitFor();
    relay.loseAnswer(/^POST .v1.series.import$/);
    await drop(page, await save(server, name, [bytes]));
    await press(page, "Send again");
    await connection(page, "Live");
    assert.equal((await stored(page, server)).samples[0].name, "slot 1");
    assert.equal((await server.call("GET", "series")).items.length, 1);
  },
  { expectedErrors: /net::ERR_/ },
);

browserTest(
  "deleting names what is lost by now, and Enter alone does not do it",
  async (page, server, relay) => {
    const campaign = await server.create(SQUARE);
    await page.goto(`${relay.to(campaign).url}/settings`);
    await page.getByLabel("Threshold").waitFor();
    await campaign.tell(...SLOPE);
    await campaign.ask(2);
    await press(page, "Delete…");
    await page.getByText("You lose its 16 readings and 2 open suggestions.").waitFor();
    await page.keyboard.press("Enter");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    assert.equal((await campaign.get()).observation_count, 16);

    await press(page, "Delete…");
    const mend = relay.fail(/^DELETE/, 502);
    await press(page, "Delete");
    await page.getByText("The server answered 502").waitFor();
    await campaign.remove();
    mend();
    await press(page, "Delete");
    await page.getByRole("link", { name: "Start from a file" }).waitFor();
  },
  { expectedErrors: /502|404/ },
);
