import assert from "node:assert/strict";
import { browserTest, connection } from "./browser.js";
import { measuredSquare, SQUARE } from "./campaigns.js";
import { fill, follow, press } from "./forms.js";

/** Waits until the list holds just these. */
function listed(page, names) {
  const holds = (wanted) =>
    String([...document.querySelectorAll("main li a")].map((link) => link.textContent)) === wanted;
  return page.waitForFunction(holds, String(names));
}

browserTest("the list is filtered by name, tag and series, and stays so", async (page, server) => {
  await server.create({ ...SQUARE, name: "R&D plate", tags: ["a&b=<i>", "oxide"] });
  await server.create({ ...SQUARE, name: "Other plate" });
  const series = await server.createSeries({ ...SQUARE, name: "Lot", tags: ["Oxide"] });
  await series.start("slot 1");
  await page.goto(server.url);
  await fill(page, { Tag: "Oxide" });
  await listed(page, ["Lot", "slot 1", "R&D plate"]);
  await fill(page, { "Search by name": "r&d " });
  await listed(page, ["R&D plate"]);

  await follow(page, "R&D plate");
  await connection(page, "Live");
  await page.goBack();
  await listed(page, ["R&D plate"]);
  await page.reload();
  await listed(page, ["R&D plate"]);
  assert.equal(await page.getByLabel("Search by name").inputValue(), "r&d ");
  await fill(page, { "Search by name": "", Tag: "any", Series: "Lot" });
  await listed(page, ["Lot", "slot 1"]);

  await page.goForward();
  await follow(page, "a&b=<i>");
  await listed(page, ["R&D plate"]);
  await page.goto(`${server.url}/#/?tag=gone`);
  await page.getByText("Nothing matches").waitFor();
  await fill(page, { Tag: "any" });
  await listed(page, ["Lot", "slot 1", "Other plate", "R&D plate"]);
});

const token = "a-token-for-the-browser-tests";

async function signIn(page, secret) {
  await page.getByLabel("Token").fill(secret);
  await page.keyboard.press("Enter");
}

browserTest(
  "a token is offered only what it may do, and can be changed for one that may do more",
  async (page, server) => {
    const count = (name) => page.getByRole("button", { name }).count();
    const campaign = await measuredSquare(server);
    await page.goto(campaign.url);
    await signIn(page, server.createToken("read"));
    await page.getByText("Your token may not ask for points").waitFor();
    await connection(page, "Live");
    assert.equal(await count(/^(Ask|Add|Correct|Retract)/), 0);

    await press(page, "Use another token");
    await signIn(page, server.createToken("measure"));
    await page.getByRole("button", { name: "Correct reading 16" }).waitFor();
    await follow(page, "Settings");
    await page.getByText("Your token may not change or delete").waitFor();
    assert.deepEqual([await count("Export"), await count(/Delete|Save/)], [1, 0]);

    await page.goto(`${server.url}/#/new`);
    await page.getByText("Your token may not create").waitFor();
    assert.equal(await page.locator("main input").count(), 0);
    await press(page, "Use another token");
    await signIn(page, "mistyped");
    await page.getByText("did not accept that token").waitFor();
    await signIn(page, token);
    await page.getByText("Drop a file here").waitFor();
  },
  { token, expectedErrors: /401/ },
);

browserTest(
  "a reading that is not stored stays when the next token may only read",
  async (page, server, relay) => {
    const campaign = await measuredSquare(server);
    await campaign.ask(1);
    await page.goto(relay.to(campaign).url);
    await signIn(page, token);
    await page.getByLabel("Reading at").fill("81,4");
    const mend = relay.fail(/^POST .*tell$/, 401);
    await page.keyboard.press("Enter");
    await page.getByText("did not accept that token").waitFor();
    mend();
    const correct = page.getByRole("button", { name: "Correct reading 16" });
    await correct.waitFor();
    await signIn(page, server.createToken("read"));
    await correct.waitFor({ state: "detached" });

    await page.getByText("yours may only read").waitFor();
    assert.equal(await page.getByLabel("Reading at").inputValue(), "81,4");
  },
  { token, expectedErrors: /40[13]/ },
);
