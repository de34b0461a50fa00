import assert from "node:assert/strict";
import { browserTest, connection, hover, open, textOf } from "./browser.js";
import { measuredSquare, SLOPE, WAFER } from "./campaigns.js";
import { download } from "./files.js";

const answer = (page) => page.getByRole("region", { name: "Answer" });
const advice = (page) => page.getByRole("region", { name: "Advice" });
const verdict = (page) => page.getByRole("status", { name: "Verdict" });

/** Readings of the slope at every other cell, which leave nothing to doubt. */
const SURVEY = Array.from({ length: 61 }, (_, index) => {
  const [x, y] = [Math.floor((2 * index) / 11), (2 * index) % 11];
  return { point: { x, y }, value: 10 * x + y / 10 };
});

/** Overwrites figures in every summary that the page is sent, as no real fit can be steered to them. */
function pretend(relay, figures) {
  relay.edit(/GET .v1.campaigns(\?|.*\/(events|progress))/, (body) => {
    for (const { summary } of body.items ?? [body]) Object.assign(summary ?? {}, figures);
  });
}

browserTest("the page leads with the share, its area and the verdict", async (page, server) => {
  const campaign = await server.create({ ...WAFER, require: { share_at_least: 0.2 } });
  await open(page, campaign);
  assert.match(await textOf(answer(page)), /^No answer yet/);
  assert.equal(await textOf(verdict(page)), "Not yet known At least 20% must be above 55 µs.");
  assert.equal(await page.getByRole("button", { name: "Save the report" }).count(), 0);

  await campaign.tell(...SURVEY);
  await verdict(page).getByText("Pass").waitFor();
  // Five of the eleven columns are above 55, and each cell is 1 mm².
  const text = await textOf(answer(page));
  assert.match(
    text,
    /^45(\.5)?% is above 55 µs.*of the map may be wrong\. ?The area above 55 µs is 55 mm²/,
  );
  assert.doesNotMatch(text, /F1/);
  assert.match(await textOf(advice(page)), /^You can stop\. The readings are enough for a verdict/);
  const { name, bytes } = await download(page, "Save the report");
  assert.equal(name, "Wafer report.html");
  assert.match(String(bytes), /^<!doctype html>.*above 55\sµs/is);

  await campaign.change({ require: { share_at_most: 0.2 } });
  await verdict(page).getByText("Fail").waitFor();
  await verdict(page).getByText("At most 20% may be above 55 µs").waitFor();

  await page.getByRole("link", { name: "Campaigns" }).click();
  const row = page.getByRole("listitem").filter({ hasText: "61 measured" });
  assert.match(await textOf(row), /45(\.5)?% is above 55 µs.*Fail ?You can stop$/);
});

browserTest(
  "a share just short of its requirement is too close to call",
  async (page, server, relay) => {
    pretend(relay, {
      target_share: 0.8496,
      target_share_interval: [0.8312, 0.8688],
      target_area: 6124.4,
      target_area_interval: [5731, 6512],
      wrong_share: 0.0213,
      verdict: null,
      stop: { recommended: true, reason: "target_f1", waiting_for: [] },
    });
    await open(
      page,
      relay.to(await measuredSquare(server, { ...WAFER, require: { share_at_least: 0.85 } })),
    );

    assert.deepEqual(await Promise.all((await answer(page).locator("p").all()).map(textOf)), [
      "84.96% is above 55 µs, likely 83 to 87%",
      "About 2.1% of the map may be wrong.",
      "The area above 55 µs is 6120 mm², likely 5730 to 6510 mm².",
      "Too close to call At least 85% must be above 55 µs.",
    ]);
  },
);

browserTest("a budget that ends first leaves no verdict", async (page, server) => {
  const campaign = await server.create({ ...WAFER, budget: 1, require: { share_at_most: 0.5 } });
  await campaign.tell(SLOPE[0]);
  await open(page, campaign);
  await verdict(page).getByText("No verdict").waitFor();
  assert.match(await textOf(advice(page)), /^Budget used/);
});

browserTest("the advice lists what a stop waits for, and what could hide", async (page, server) => {
  const campaign = await server.create({ ...WAFER, smallest_feature: { x: 1.25, y: 3 } });
  await campaign.tell(...SLOPE.filter(({ point }) => point.x % 10 === 0 && point.y % 10 === 0));
  await campaign.get("/map");
  await open(page, campaign);

  const waits = (await campaign.get()).summary.stop.waiting_for;
  assert(waits.some(({ code }) => code === "search"));
  assert.deepEqual(
    await advice(page).getByRole("listitem").allTextContents(),
    waits.map(({ detail }) => detail),
  );
  assert.match(
    await textOf(advice(page)),
    /^Keep measuring.*A spot as wide as 10 mm by 10 mm could still hide .* at x from 0 to 10 mm, y from 0 to 10 mm\.$/,
  );
  await page.getByRole("definition").getByText("1.25 mm in x, 3 mm in y").waitFor();
});

browserTest(
  "a map that has stopped improving says so, in the list too",
  async (page, server, relay) => {
    const waiting_for = [
      { code: "accuracy", detail: "Too much may be wrong." },
      { code: "stalled", detail: "The values are <b>noisy</b>." },
    ];
    pretend(relay, { stop: { recommended: false, reason: null, waiting_for } });
    await open(page, relay.to(await measuredSquare(server)));

    assert.equal(
      await textOf(advice(page).getByRole("alert")),
      "No longer improving. The values are <b>noisy</b>.",
    );
    assert.deepEqual(await advice(page).getByRole("listitem").allTextContents(), [
      "Too much may be wrong.",
    ]);
    await page.getByRole("link", { name: "Campaigns" }).click();
    await page.getByRole("listitem").getByText("No longer improving").waitFor();
  },
);

browserTest(
  "the progress chart has the share, its band, the doubt and the requirement",
  async (page, server, relay) => {
    pretend(relay, { target_share: 0.5, target_share_interval: [0.4, 0.8], wrong_share: 0.1 });
    const campaign = await server.create({ ...WAFER, require: { share_at_least: 0.6 } });
    for (const readings of [SLOPE.slice(0, 8), SLOPE.slice(8)]) {
      await campaign.tell(...readings);
      await campaign.get("/map");
    }
    await open(page, relay.to(campaign));

    const chart = page.getByRole("img", { name: "Share in the target" });
    await chart.getByText("80%").waitFor();
    const spans = await chart.evaluate((chart) => {
      const plot = chart.querySelector(".grid").getBBox();
      const percent = (top) => Math.round((80 * (plot.y + plot.height - top)) / plot.height);
      return [".line:not(.second)", ".band", ".second", ".rule"].map((mark) => {
        const { y, height } = chart.querySelector(mark).getBBox();
        return `${percent(y + height)} to ${percent(y)}`;
      });
    });
    assert.deepEqual(spans, ["50 to 50", "40 to 80", "10 to 10", "60 to 60"]);
  },
);

browserTest(
  "summaries that an earlier release stored break nothing",
  async (page, server, relay) => {
    const lacking = ["target_share_interval", "target_area", "target_area_interval", "wrong_share"];
    pretend(relay, {
      ...Object.fromEntries(lacking.map((figure) => [figure, null])),
      target_share: 0.31,
      smallest_feature: {},
      stop: { recommended: false, reason: null },
    });
    await open(page, relay.to(await measuredSquare(server)));

    await page.getByRole("img", { name: "Share in the target" }).getByText("30%").waitFor();
    assert.equal(await textOf(answer(page)), "31% is above 55");
    await page.getByRole("link", { name: "Campaigns" }).click();
    await page.getByRole("listitem").getByText("31% is above 55").waitFor();
  },
);

browserTest("units go with every value and coordinate", async (page, server) => {
  const campaign = await measuredSquare(server, WAFER);
  const [{ point }] = await campaign.ask(1);
  await open(page, campaign);
  await page.getByText("Where the value is above 55 µs, over x (mm), y (mm)").waitFor();
  assert.deepEqual(await page.locator(".stage .title").allTextContents(), ["x (mm)", "y (mm)"]);
  await page.getByText("above 55 µs (target)").waitFor();
  for (const name of ["x (mm)", "Value (µs)", "Expected (µs)"])
    await page.getByRole("columnheader", { name }).waitFor();

  const { x, Estimate, Measured } = await hover(page, [7.5 / 11, 3.5 / 11]);
  assert.deepEqual([x, Measured], ["7\u00a0mm", "70.3\u00a0µs"]);
  assert.match(Estimate, /±\s\S+\sµs$/);
  await page.getByRole("radio", { name: "Mean" }).check();
  await page.locator(".ramp").getByText("Estimate (µs)").waitFor();

  await page.getByLabel("Reading (µs)").fill("51");
  await page.keyboard.press("Enter");
  await page.getByText(`Saved 51 µs at x = ${point.x} mm, y = ${point.y} mm.`).waitFor();
  await connection(page, "Live");
  await page.getByRole("button", { name: "Add a reading" }).click();
  for (const label of ["Reading (µs)", "Its noise (sd, µs)", "y (mm)"])
    await page.getByRole("dialog").getByLabel(label).waitFor();
});
