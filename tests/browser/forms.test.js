import assert from "node:assert/strict";
import { browserTest, connection } from "./browser.js";
import { SLOPE } from "./campaigns.js";
import { drop, save } from "./files.js";
import { fill, fillList, finish, item, press, range, refusalOf, stored } from "./forms.js";

const choose = (page, path) => page.locator(".drop-zone input").setInputFiles(path);

browserTest(
  "each refusal is shown at its field, and all that was typed stays",
  async (page, server) => {
    await page.goto(`${server.url}/#/new/axes`);
    const [first, second] = [item(page, "Axis 1"), item(page, "Axis 2")];
    const refusal = async (scope, label) => {
      await press(page, "Create campaign");
      return refusalOf(scope, label);
    };
    await fillList(page, "Axis", [range("x", 0, "1,500"), range("", 5, 1)]);
    await fill(page, { Threshold: "2,5", "Advise stopping at an F1 of": 7 });
    await page.getByText("More settings").click();

    assert.match(await refusal(first, "To"), /two ways\. Type 1\.500 or 1500/);
    await fill(first, { To: "1,5" });
    assert.equal(await refusal(second, "Name"), "Type a name.");
    await fill(second, { Name: "a/b~" });
    assert.match(await refusal(page, "Advise stopping at an F1 of"), /target_f1/);
    await page.keyboard.press("Backspace");
    assert.match(await refusal(second, "To"), /must not be below/);
    await fill(second, { To: 10 });
    await fill(page, {
      "Moving takes time, so keep routes short": true,
      "Speed along a/b~, a second": -1,
      "Seconds for one reading": 1,
    });
    assert.match(await refusal(page, "Speed along a/b~, a second"), /must be above 0/);
    await fill(page, { "Moving takes time, so keep routes short": false });

    const { domain, threshold, target_f1, travel } = await finish(page, server);
    assert.deepEqual([threshold, target_f1, travel], [2.5, null, null]);
    assert.deepEqual(domain.axes, [
      { name: "x", min: 0, max: 1.5 },
      { name: "a/b~", min: 5, max: 10 },
    ]);
  },
  { expectedErrors: /422/ },
);

browserTest(
  "axes are added and removed from the keyboard, and keep their texts",
  async (page, server) => {
    await page.goto(`${server.url}/#/new/axes`);
    await fillList(page, "Axis", [range("wrong", 7, 8), range("constructor", -2, 2, 1)]);
    await page.getByRole("button", { name: "Remove Axis 1" }).press("Enter");
    await page.keyboard.press("Enter");
    await page.keyboard.type("dose");
    await fill(item(page, "Axis 2"), {
      "It takes": "listed numbers",
      Numbers: "0,5; 1; 2; 4",
      Scale: "logarithmic",
    });
    await fill(page, {
      "Measure only within a disc": true,
      "Centre in constructor": 0,
      "Centre in dose": 1,
      Radius: "1,2",
      "A reading is": "a pass or a fail",
    });
    const { domain, type, cell_count } = await finish(page, server);

    assert.deepEqual(domain.axes, [
      { name: "constructor", min: -2, max: 2, step: 1 },
      { name: "dose", values: [0.5, 1, 2, 4], scale: "log" },
    ]);
    // Within 1.2 of (0, 1) lie three points each at the doses 0.5 and 1, and one at 2.
    assert.deepEqual([type, cell_count], ["pass_fail", 7]);
  },
);

browserTest(
  "a weight of an axis that was renamed is refused, and not dropped",
  async (page, server) => {
    await page.goto(`${server.url}/#/new/axes`);
    await fillList(page, "Axis", [range("a", 0, 1), range("b", 0, 1)]);
    await page.getByText("Constraints, and").click();
    await fillList(page, "Constraint", [{ "Weight of a": 1, "Weight of b": 2, "and at most": 1 }]);
    await fill(item(page, "Axis 2"), { Name: "c" });
    await fill(page, { Threshold: 1 });
    await press(page, "Create campaign");
    assert.match(await refusalOf(page, "Weight of b"), /no axis `b`/);
    await fill(page, { "Weight of b": "", "Weight of c": 2 });

    const { domain } = await finish(page, server);
    assert.deepEqual(domain.constraints, [{ terms: { a: 1, c: 2 }, max: 1 }]);
  },
  { expectedErrors: /422/ },
);

browserTest(
  "a file with a column for each outcome is a prior of both",
  async (page, server) => {
    const rows = SLOPE.map(({ point: { x, y }, value }) => `${x},${y},${value},${100 - value}`);
    await page.goto(`${server.url}/#/new`);
    await choose(page, await save(server, "may.2026.csv", ["x,y,lead,zinc", ...rows]));
    await page.getByRole("button", { name: "lead: 0 to 101" }).click();
    await page.getByText("Read 16 values").waitFor();
    await page.getByPlaceholder("may.2026", { exact: true }).waitFor();
    await fill(page, { Threshold: 55, Tags: "soil, north field" });
    await press(page, "Add an outcome");
    await fillList(page, "Outcome", [{ Name: "lead" }, { Name: "zinc", Threshold: 70 }]);
    const { name, tags, outcomes, priors } = await finish(page, server);

    assert.deepEqual([name, tags], ["may.2026", ["soil", "north field"]]);
    assert.deepEqual(
      outcomes.map(({ threshold }) => threshold),
      [55, 70],
    );
    assert.deepEqual(priors[0].outcomes, ["lead", "zinc"]);
  },
  { expectedErrors: /422/ },
);

const POLAR = [
  "r,theta,gain",
  ...[1, 2, 3].flatMap((r) => [...Array(12).keys()].map((turn) => `${r},${30 * turn},${r + turn}`)),
];

browserTest(
  "a file's angle wraps by its period, typed or asked for",
  async (page, server) => {
    const path = await save(server, "polar.csv", POLAR);
    await page.goto(`${server.url}/#/new`);
    await choose(page, path);
    await fill(page, { Threshold: 5, "Period of theta": 360 });
    assert.equal((await finish(page, server)).domain.axes[1].period, 360);

    await page.goto(`${server.url}/#/new/series`);
    await choose(page, path);
    await fill(page, { Threshold: 5 });
    await press(page, "Create series");
    await page.getByRole("button", { name: "The axes are r" }).click();
    await page.getByRole("button", { name: "the whole circle" }).click();
    await connection(page, "Live");
    assert.equal((await stored(page, server)).domain.axes[1].period, 360);
  },
  { expectedErrors: /422/ },
);

browserTest(
  "files dropped together start a series, and one answer can serve them all",
  async (page, server) => {
    const rows = SLOPE.map(({ point: { x, y }, value }) => `${x},${y},${value},${value / 200}`);
    const paths = await Promise.all(
      ["a", "b", "c", "stray"].map((name) =>
        save(server, `${name}.csv`, ["x,y,depth,fit", ...rows]),
      ),
    );
    await page.goto(server.url);
    await page.getByRole("link", { name: "Start from a file" }).waitFor();
    await drop(page, ...paths);
    await press(page, "Remove stray.csv");
    await fill(page, { Threshold: 55 });
    await press(page, "Create series");
    await page.getByLabel("Answer for all 3 files").check();
    await page.getByRole("button", { name: /^depth/ }).click();
    await connection(page, "Live");

    const { samples } = await stored(page, server);
    assert.deepEqual(
      samples.map(({ name }) => name),
      ["a", "b", "c"],
    );
  },
  { expectedErrors: /422/ },
);

browserTest(
  "a series with no history is made once, though an answer is lost",
  async (page, server, relay) => {
    await page.goto(`${relay.url}/#/new/series`);
    await page.getByLabel("Without a file").check();
    await fillList(page, "Axis", [range("x", 0, 10, 1), range("y", 0, 4, 1)]);
    await fill(page, {
      Threshold: 1,
      "Moving takes time, so keep routes short": true,
      "Speed along x, a second": "0,5",
      "Seconds for one reading": 3,
    });
    relay.loseAnswer(/^POST .v1.series$/);
    await press(page, "Create series");
    await page.getByText("Trying again makes no second one").waitFor();
    const { cell_count, travel } = await finish(page, server, "Create series");

    assert.deepEqual([cell_count, travel], [55, { speed: { x: 0.5 }, reading_seconds: 3 }]);
    assert.equal((await server.call("GET", "series")).items.length, 1);
  },
  { expectedErrors: /net::ERR_/ },
);

browserTest(
  "a calibration takes priors, pasted data with gaps, and outputs that are only predicted",
  async (page, server) => {
    await page.goto(`${server.url}/#/new/calibration`);
    await fillList(page, "Parameter", [
      { ...range("k", "0,01", 10), Scale: "logarithmic" },
      {
        ...range("c0", 0, 5),
        "Some values are likelier (a normal prior)": true,
        Mean: 2,
        "Standard deviation": "0,5",
      },
    ]);
    await fillList(page, "Experiment", [
      { Name: "decay", "Measured values": "2,1\n\n0,8\n0,4\n", "Their noise (sd)": "0,1; 0,2" },
      {
        Name: "warm",
        "Measured values": "3\tNA\t1",
        "A learned noise is": "larger for larger values",
      },
      { Name: "later", "Its values are": "only predicted", "Number of outputs": 2 },
    ]);
    const decay = item(page, "Experiment 1");
    await decay.getByText("Read as 3 values and 1 gap.").waitFor();
    await press(page, "Create calibration");
    assert.match(await refusalOf(decay, "Their noise (sd)"), /has 2 values/);
    await fill(decay, { "Their noise (sd)": "0,05" });
    const { domain, experiments } = await finish(page, server, "Create calibration");

    assert.deepEqual(domain.axes, [
      { name: "k", min: 0.01, max: 10, scale: "log" },
      { name: "c0", min: 0, max: 5, normal: { mean: 2, sd: 0.5 } },
    ]);
    assert.deepEqual(experiments, [
      { name: "decay", observed: [2.1, null, 0.8, 0.4], sd: 0.05, model_sd: null },
      { name: "warm", observed: [3, null, 1], sd: null, noise: "relative", model_sd: null },
      { name: "later", length: 2, sd: null, model_sd: null },
    ]);
  },
  { expectedErrors: /422/ },
);
