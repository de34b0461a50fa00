import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { browserTest, hover, open } from "./browser.js";
import { measuredSquare, SLOPE, SQUARE } from "./campaigns.js";

browserTest("readings are asked for and typed with the keyboard alone", async (page, server) => {
  const campaign = await server.create(SQUARE);
  await open(page, campaign);
  await page.getByRole("button", { name: "Ask for" }).press("Enter");
  await page.locator(".suggestions input:focus").waitFor();

  await page.keyboard.type("1,234\n");
  await page.getByText("Type 1.234 or 1234").waitFor();
  assert.deepEqual(await campaign.values(), []);

  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("81,4\n");
  await page.getByRole("cell", { name: "81.4" }).first().waitFor();
  assert.deepEqual(await campaign.values(), [81.4]);
  await page.locator("#ask:focus").waitFor();
});

browserTest(
  "a slip is marked as suspect, and can be corrected or retracted",
  async (page, server) => {
    const campaign = await measuredSquare(server);
    await campaign.tell({ point: { x: 5, y: 5 }, value: 5050 });
    await open(page, campaign);
    await page.getByRole("row", { name: "5050" }).getByText("Suspect").waitFor();

    await page.getByRole("button", { name: "Correct reading 17" }).click();
    await page.getByRole("dialog").getByLabel("Reading", { exact: true }).fill("50,5");
    await page.keyboard.press("Enter");
    await page.getByText("Corrected, was 5050").waitFor();
    assert.equal((await campaign.values()).at(-1), 50.5);

    await page.getByRole("button", { name: "Retract reading 17" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Retract" }).click();
    await page.getByText("Retracted").waitFor();
    assert.equal((await campaign.values()).length, SLOPE.length);
  },
);

browserTest(
  "a reading that is being typed outlives updates, even its suggestion's closing",
  async (page, server) => {
    const campaign = await server.create(SQUARE);
    const [first, second] = await campaign.ask(2);
    await open(page, campaign);
    await page.getByLabel("Reading at").last().pressSequentially("12");

    await campaign.ask(1);
    await campaign.tell({ suggestion: first.id, value: 70 });
    await page.getByRole("cell", { name: "70", exact: true }).first().waitFor();
    await page.keyboard.type(".");
    await campaign.tell({ suggestion: second.id, value: 30 });
    await page.getByText("This was closed while you typed").waitFor();
    await page.keyboard.type("5\n");

    await page.getByText("Saved 12.5").waitFor();
    const { items } = await campaign.get("/observations");
    assert.deepEqual([items.length, items[2].value, items[2].point], [3, 12.5, second.point]);
  },
  { expectedErrors: /409/ },
);

browserTest(
  "a reading whose answer was lost is stored once when it is saved again",
  async (page, server, relay) => {
    const campaign = relay.to(await server.create(SQUARE));
    await open(page, campaign);
    relay.loseAnswer(/tell/);
    await page.getByRole("button", { name: "Add a reading" }).click();
    for (const [label, text] of Object.entries({ Reading: "42", x: "3", y: "4" })) {
      await page.getByRole("dialog").getByLabel(label, { exact: true }).fill(text);
    }
    await page.keyboard.press("Enter");
    await page.getByText("The server cannot be reached").waitFor();
    await page.keyboard.press("Enter");
    await page.getByRole("dialog").waitFor({ state: "detached" });

    assert.deepEqual(await campaign.values(), [42]);
  },
  { expectedErrors: /net::ERR_/ },
);

browserTest("a work list is downloaded, filled in and uploaded", async (page, server) => {
  const campaign = await server.create(SQUARE);
  await campaign.ask(2);
  await open(page, campaign);
  await page.getByRole("button", { name: "Download" }).click();
  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Work list" }).click();
  const blank = await readFile(await (await saving).path(), "utf8");

  const buffer = Buffer.from(blank.replace(/,,,(\r?\n)/, ",64,,$1"));
  await page
    .getByLabel("Upload readings")
    .setInputFiles({ name: "list.csv", mimeType: "text/csv", buffer });
  await page.getByText("Stored 1 row; 0 already stored, 1 skipped").waitFor();
  assert.deepEqual(await campaign.values(), [64]);
});

browserTest(
  "a time that was stored as any text is shown as it was told",
  async (page, server, relay) => {
    const campaign = relay.to(await measuredSquare(server));
    // An earlier release stored these unchecked, and gave null for a figure that overflowed.
    const times = ["30.12.2026 14:05", "01/02/2026", "2026-13-45T00:00:00Z", "after lunch"];
    relay.edit(/observations/, ({ items }) => {
      for (const [index, measured_at] of times.entries())
        Object.assign(items.at(-1 - index), { measured_at, sd: 1e200 });
    });
    relay.edit(/map/, (map) => map.sd.fill(null) && map.mean.fill(null, 60));
    await open(page, campaign);

    for (const name of times) await page.getByRole("cell", { name }).waitFor();
    assert.match((await hover(page, [0.9, 0.9])).Estimate, /^–/);
  },
);

browserTest(
  "a summary that cannot be drawn leaves the readings in reach",
  async (page, server, relay) => {
    const campaign = relay.to(await measuredSquare(server));
    await campaign.get("/map");
    relay.edit(/events/, (status) => Object.assign(status.summary, { hidden_spot: null }));
    await page.goto(campaign.url);

    await page.getByText("This part cannot be shown").waitFor();
    await page.getByRole("button", { name: "Correct reading 16" }).waitFor();
    await page.getByRole("button", { name: "Ask for" }).waitFor();
  },
  { expectedErrors: /TypeError/ },
);

browserTest(
  "on a phone a reading's value, Correct and Retract are on the screen",
  async (page, server) => {
    const names = ["temperature", "pressure", "concentration"];
    const domain = { axes: names.map((name) => ({ name, min: 0, max: 1, step: 0.25 })) };
    const campaign = await server.create({ ...SQUARE, domain });
    await campaign.tell({
      point: Object.fromEntries(names.map((name) => [name, 0.25])),
      value: 81.4,
    });
    await open(page, campaign);

    const parts = [
      page.locator("td.value"),
      ...["Correct", "Retract"].map((name) => page.getByRole("button", { name })),
    ];
    for (const part of parts) {
      const { x, width } = await part.boundingBox();
      assert(x >= 0 && x + width <= 360, `${await part.textContent()} ends at ${x + width}`);
    }
  },
  { viewport: { width: 360, height: 740 } },
);
