import assert from "node:assert/strict";
import { browserTest, connection, mapColour, open, textOf } from "./browser.js";
import { REST, SLOPE, SQUARE, TARGET } from "./campaigns.js";
import { download } from "./files.js";

const BLANK = [0, 0, 0];
const upTo = (count) => [...Array(count).keys()];

/** A full scan of the square. */
function scan(name, valueAt) {
  const points = upTo(11).flatMap((x) =>
    upTo(11).map((y) => ({ point: { x, y }, value: valueAt(x, y) })),
  );
  return { name, points };
}

/** A slope whose last `columns` of 11 are above 55, with a ripple of its own. */
function slot(number, columns) {
  const ripple = (x, y) => Math.sin(number * (x + 2 * y)) / 2;
  return scan(`slot ${number}`, (x, y) => 10 * (x + columns - 5) + ripple(x, y));
}

/** Slots 2, 4 and 7 fail, and the last, which slopes the other way, is like no other. */
const LOT = {
  ...SQUARE,
  name: "Lot",
  require: { share_at_most: 0.4 },
  history: [
    ...[2, 5, 3, 6, 2, 3, 5, 1].map((columns, index) => slot(index + 1, columns)),
    scan("flipped", (_, y) => 70 - 10 * y),
  ],
};
const FEW = { ...LOT, history: LOT.history.slice(0, 2) };

const region = (page, name) => page.getByRole("region", { name, exact: true });
const sampleCard = (page, name) => page.getByRole("listitem", { name, exact: true });
const namesShown = (page) => page.locator(".samples h3").allTextContents();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const sampleColour = (page, name, spot, colour) =>
  mapColour(page, spot, colour, `[aria-label="Map of ${name}"] canvas`);

async function openSeries(page, series) {
  await page.goto(series.url);
  await connection(page, "Live");
}

/** The headline figures, each with its note, by label. */
async function figures(page) {
  const texts = await page.locator(".figures > div").allInnerTexts();
  return Object.fromEntries(
    texts.map((text) => text.split("\n")).map(([label, ...rest]) => [label, rest]),
  );
}

/** The `[x, y]` at which each part of a chart's paths starts, from the left. */
async function starts(paths) {
  await paths.first().waitFor({ state: "attached" });
  const outlines = await paths.evaluateAll((all) => all.map((path) => path.getAttribute("d")));
  return [...outlines.join("").matchAll(/M([\d.]+),([\d.]+)/g)]
    .map(([, x, y]) => [Number(x), Number(y)])
    .sort(([one], [other]) => one - other);
}

browserTest("a series shows each sample's map, share and verdict", async (page, server) => {
  await openSeries(page, await server.createSeries(LOT));

  await page.getByText("At most 40% may be above 55.").waitFor();
  assert.deepEqual(await figures(page), {
    Samples: ["9", "none excluded"],
    Passed: ["6", "3 failed"],
    Unusual: ["1", "unlike the other samples"],
  });
  assert.deepEqual((await namesShown(page)).slice(0, 2), ["flipped", "slot 8"]);
  assert.match(
    await textOf(sampleCard(page, "slot 2")),
    /No\. 2,.* 45\.5% in the target.* 121 readings Fail/,
  );
  assert.match(await textOf(sampleCard(page, "flipped")), /18\.2% in the target.* Pass Unusual/);
  await sampleColour(page, "slot 2", [0.6, 0.5], TARGET);
  await sampleColour(page, "slot 1", [0.6, 0.5], REST);
  await sampleColour(page, "flipped", [0.5, 0.1], TARGET);
  await sampleColour(page, "flipped", [0.5, 0.9], REST);

  const shares = region(page, "Share in the target").getByRole("img");
  const [[, limit]] = await starts(shares.locator(".rule"));
  const marks = await starts(shares.locator(".symbol"));
  const overLimit = marks.flatMap(([, y], index) => (y < limit ? index + 1 : []));
  assert.deepEqual(overLimit, [2, 4, 7]);
  assert.deepEqual(await starts(shares.locator(".suspect")), [marks[8]]);
  assert.equal((await starts(shares.locator(".whisker"))).length, 9);

  await page.getByLabel("Show").selectOption("Failed");
  await sampleCard(page, "flipped").waitFor({ state: "detached" });
  assert.deepEqual(await namesShown(page), ["slot 7", "slot 4", "slot 2"]);
});

browserTest(
  "the next sample is started, is under way, and joins the history",
  async (page, server) => {
    const series = await server.createSeries({ ...FEW, name: "<b>Lot", budget: SLOPE.length });
    await page.goto(server.url);
    await page.getByRole("heading", { name: "Series and campaigns" }).waitFor();
    assert.match(await textOf(page.locator(".campaigns li")), /^<b>Lot .* 2 samples/);
    await page.getByRole("link", { name: "<b>Lot" }).click();

    const name = "<img src=x>";
    await press(page, "Start the next sample");
    await page.getByLabel("Name of the sample").fill(name);
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name, level: 1 }).waitFor();
    await page
      .getByText("A sample of <b>Lot. Its prior was learned from earlier samples.")
      .waitFor();
    await page.getByRole("link", { name: "<b>Lot" }).click();
    assert.match(await textOf(region(page, "Under way")), /<img src=x>.* 0 of 16 measured/);

    const [{ id }] = (await series.get("/campaigns")).items;
    await server.campaign(id).tell(...SLOPE);
    await sampleColour(page, name, [0.95, 0.65], TARGET);
    await sampleColour(page, name, [0.05, 0.65], REST);
    await region(page, "Under way").waitFor({ state: "detached" });
    assert.match(await textOf(sampleCard(page, name)), /No\. 3,.* 16 readings/);
    assert.deepEqual((await figures(page))["Readings a sample"], ["16", "in the last campaign"]);
    const [first, second, third] = await starts(
      region(page, "Readings used").getByRole("img").locator(".symbol"),
    );
    assert(first[1] === second[1] && third[1] > first[1], "16 readings lie below 121");
    assert.equal(await page.locator("main :is(img, b)").count(), 0);

    await series.change({ threshold: 15 });
    await sampleColour(page, "slot 2", [0.3, 0.5], TARGET);
    await sampleCard(page, name).getByText("Its own target: above 55").waitFor();
    await sampleCard(page, name).getByRole("link").click();
    await page.waitForURL(server.campaign(id).url);
  },
);

browserTest("the front page has no word of series until there is one", async (page, server) => {
  await server.create(SQUARE);
  await page.goto(server.url);
  await page.getByRole("link", { name: "Square" }).waitFor();
  assert.doesNotMatch(await textOf(page.locator("main")), /series/i);

  await server.createSeries({ ...SQUARE, name: "Empty" });
  await page.getByRole("link", { name: "Empty" }).waitFor();
  await page.getByLabel("Search by name").fill("emp");
  await page.getByRole("link", { name: "Square" }).waitFor({ state: "detached" });
  await page.getByRole("link", { name: "Empty" }).click();
  await region(page, "Samples").getByText("None yet").waitFor();
});

browserTest("a campaign says when its sample is unusual", async (page, server, relay) => {
  const campaign = relay.to(await (await server.createSeries(FEW)).start("odd"));
  let unusual = false;
  relay.edit(/events/, ({ summary }) => summary && Object.assign(summary, { unusual }));
  await open(page, campaign);
  assert.doesNotMatch(await textOf(page.locator("main")), /unusual/i);

  unusual = true;
  await campaign.tell(SLOPE[0]);
  await page
    .getByText("Unusual sample. It is unlike the earlier samples, so it is measured further")
    .waitFor();
});

browserTest("a sample is excluded, included again and deleted", async (page, server) => {
  const series = await server.createSeries(FEW);
  const excluded = async () => (await series.get()).samples.map((sample) => sample.excluded);
  await openSeries(page, series);

  await press(page, "Exclude slot 2");
  await sampleCard(page, "slot 2").getByText("Excluded").waitFor();
  assert.deepEqual(await excluded(), [false, true]);
  assert.deepEqual((await figures(page)).Samples, ["2", "1 excluded"]);

  await press(page, "Include slot 2");
  await page.getByText("none excluded").waitFor();
  assert.deepEqual(await excluded(), [false, false]);

  await press(page, "Delete slot 1");
  await press(page, "Cancel");
  await press(page, "Delete slot 2");
  await press(page, "Delete");
  await sampleCard(page, "slot 2").waitFor({ state: "detached" });
  assert.deepEqual(
    (await series.get()).samples.map(({ name }) => name),
    ["slot 1"],
  );
});

browserTest(
  "a reader's token sees and saves everything, and is offered no change",
  async (page, server) => {
    const series = await server.createSeries(FEW);
    await page.goto(series.url);
    await page.getByLabel("Token").fill(server.createToken("read"));
    await page.keyboard.press("Enter");
    await sampleColour(page, "slot 2", [0.9, 0.5], TARGET);

    const samples = await download(page, "Download the samples");
    assert.equal(samples.name, "Lot samples.csv");
    assert.match(String(samples.bytes), /,slot 2,.*,121,0\.4545\d*,.*,fail,/);

    const plan = region(page, "Fixed plan");
    await plan.getByLabel("Number of sites").fill("0");
    await press(page, "Make the plan");
    await plan.getByText("Count must be from 1 to").waitFor();
    await plan.getByLabel("Number of sites").fill("3");
    await press(page, "Make the plan");
    const { points, wrong_share } = await series.get("/plan?count=3");
    const words = await textOf(plan.getByRole("status"));
    const [, percent] = /([\d.]+)% of the map may be wrong after measuring 3 sites\.$/.exec(words);
    assert(Math.abs(percent - 100 * wrong_share) <= 0.5, `${words} is not ${wrong_share}`);
    const file = await download(page, "Download the plan");
    assert.equal(file.name, "Lot plan of 3 sites.csv");
    assert.deepEqual(String(file.bytes).trim().split(/\r?\n/), [
      "x,y,value",
      ...points.map(({ x, y }) => `${x},${y},`),
    ]);

    await press(page, "Replay the history");
    await page.getByText("Too few samples are full enough to replay").waitFor();
    const changes = /^(Exclude|Delete|Start the next sample|Add samples)/;
    assert.equal(await page.getByText(changes).and(page.locator("button, label")).count(), 0);
  },
  { token: "a-token-for-the-browser-tests", expectedErrors: /status of 4(01|09|22)/ },
);

browserTest(
  "the replay is made on request, outlasts a 503, and claims no more than its curves show",
  async (page, server, relay) => {
    const line = (shift) => ({
      points: upTo(21).map((x) => ({ point: { x }, value: 5 * x + shift + Math.sin(x * shift) })),
    });
    const series = await server.createSeries({
      threshold: 55,
      side: "above",
      history: [1, 9, 17, 26].map(line),
    });
    const curves = [
      [0.2, 0.2, 0.5],
      [0.04, 0.1, 0.3],
      [0.02, 0.08, 0.05],
      [0.01, 0.06, 0.05],
    ];
    const steps = curves.map(([series, fixed_plan, no_prior], readings) => ({
      readings,
      series,
      fixed_plan,
      no_prior,
    }));
    const mend = relay.fail(/savings/, 503);
    relay.edit(/savings/, (savings) => Object.assign(savings, { steps }));
    let requests = 0;
    page.on("request", (request) => /v1.*savings/.test(request.url()) && requests++);
    await openSeries(page, relay.to(series));
    assert.equal(requests, 0);

    const refused = page.waitForResponse(/v1.*savings/);
    await press(page, "Replay the history");
    await refused;
    mend();
    const savings = region(page, "What the series saves");
    assert.equal(
      await textOf(savings.getByRole("status")),
      "On 4 samples, getting down to 5% of the sites wrong took 1 reading with the series, " +
        "over 3 readings with its fixed plan, and 2 readings with no prior.",
    );
    const curve = async (style) =>
      (await starts(savings.getByRole("img").locator(`[class="${style}"]`)))[0][1];
    assert.equal(await curve("line"), await curve("line second"));
    assert((await curve("line prior")) < (await curve("line")), "no prior starts higher");

    const before = requests;
    await series.add(line(4));
    await savings.getByText("The series has changed since this replay").waitFor();
    assert.equal(requests, before);
  },
  { expectedErrors: /503/ },
);

browserTest(
  "only the maps of one page are loaded, as strips for one axis",
  async (page, server) => {
    const history = upTo(30).map((day) => ({
      name: `day ${day + 1}`,
      points: upTo(5).map((x) => ({ point: { x }, value: 20 * x + day })),
    }));
    const series = await server.createSeries({ threshold: 55.5, side: "above", history });
    const loaded = new Set();
    page.on(
      "request",
      (request) => /v1.*\/samples\//.test(request.url()) && loaded.add(request.url()),
    );
    await openSeries(page, series);
    await page.locator("canvas").nth(23).waitFor();
    await sampleColour(page, "day 30", [0.5, 0.5], TARGET);
    await sampleColour(page, "day 7", [0.5, 0.5], REST);
    assert.equal(loaded.size, 24);

    await press(page, "Older");
    await sampleColour(page, "day 1", [0.7, 0.5], TARGET);
    assert.deepEqual(
      await namesShown(page),
      [6, 5, 4, 3, 2, 1].map((day) => `day ${day}`),
    );

    await page.getByLabel("Search by name").fill("day 3");
    await sampleCard(page, "day 30").waitFor();
    assert.deepEqual(await namesShown(page), ["day 30", "day 3"]);
  },
);

browserTest(
  "a scan of one corner keeps its place, and a third axis is looked along",
  async (page, server) => {
    const axes = [...SQUARE.domain.axes, { name: "z", values: [0, 1] }];
    const layer = (z, valueAt) =>
      scan("", valueAt).points.map(({ point, value }) => ({ point: { ...point, z }, value }));
    const history = [
      { name: "deep", points: [...layer(0, () => 0), ...layer(1, (x) => 10 * x)] },
      {
        name: "corner",
        points: layer(0, () => 99).filter(({ point }) => point.x < 4 && point.y < 4),
      },
    ];
    await page.goto((await server.createSeries({ ...SQUARE, domain: { axes }, history })).url);

    await page.getByText("x across, y up; the target shows if it is met at any z").waitFor();
    await sampleColour(page, "deep", [0.85, 0.5], TARGET);
    await sampleColour(page, "deep", [0.15, 0.5], REST);
    await sampleColour(page, "corner", [0.15, 0.15], TARGET);
    await sampleColour(page, "corner", [0.85, 0.85], BLANK);
  },
);
