import assert from "node:assert/strict";
import { browserTest, open } from "./browser.js";
import { SLOPE, SQUARE } from "./campaigns.js";
import { save } from "./files.js";

async function upload(page, server, lines, encoding) {
  await page
    .getByLabel("Upload readings")
    .setInputFiles(await save(server, "day.csv", lines, encoding));
}

const press = (page, name) => page.getByRole("button", { name }).click();

browserTest("readings are stored while an ask is running", async (page, server, relay) => {
  const campaign = relay.to(await server.create(SQUARE));
  await open(page, campaign);
  relay.hold(/ask/);
  await press(page, "Ask for");
  await upload(page, server, ["x,y,value", "1,2,30"]);
  await page.getByText("Stored 1 row").waitFor();

  assert.deepEqual(await campaign.values(), [30]);
});

browserTest(
  "a file whose answer was lost is stored once",
  async (page, server, relay) => {
    const campaign = relay.to(await server.create(SQUARE));
    await open(page, campaign);
    relay.loseAnswer(/tell/);
    await upload(page, server, ["x,y,value", "1,2,30"]);
    await press(page, "Send again");
    await page.getByText("Stored 1 row").waitFor();

    assert.deepEqual(await campaign.values(), [30]);
  },
  { expectedErrors: /net::ERR_/ },
);

browserTest(
  "a second upload shows its changed and repeated rows, and settles each kind",
  async (page, server) => {
    const campaign = await server.create(SQUARE);
    const [{ id, point }] = await campaign.ask(1);
    const sheet = (value) => [
      "suggestion,x,y,value",
      `${id},${point.x},${point.y},${value}`,
      ",1.5,2,30",
    ];
    await open(page, campaign);
    await upload(page, server, sheet(640));
    await page.getByText("Stored 2 rows").waitFor();

    await upload(page, server, sheet(64));
    const rows = page.getByRole("group", { name: "The rows in question" });
    await rows.getByRole("row", { name: /^2 x.* 640 64$/ }).waitFor();
    await press(page, "Replace the stored values");
    await rows.getByRole("row", { name: /^3 x.* 30 30$/ }).waitFor();
    await press(page, "They were sent before");
    await page.getByText("Stored 0 rows; 1 corrected, 1 already stored").waitFor();
    assert.deepEqual(await campaign.values(), [64, 30]);

    await upload(page, server, sheet(64));
    await press(page, "They were measured again");
    await page.getByText("Stored 1 row").waitFor();
    assert.deepEqual(await campaign.values(), [64, 30, 30]);
  },
  { expectedErrors: /409/ },
);

browserTest(
  "a told file's questions are settled one after the other, in plain words",
  async (page, server) => {
    const campaign = await server.create(SQUARE);
    await open(page, campaign);
    await upload(page, server, ["x\ty\tmass\tlength", "1\t2\t1,234\t5", "3\t4\t2,500\t6"]);
    const question = page.getByRole("region", { name: "day.csv" });
    for (const _ of ["the column", "the decimal mark"]) {
      const choice = await question
        .getByRole("button", { name: /mass|follow a comma/ })
        .elementHandle();
      assert.doesNotMatch(await question.textContent(), /\w=/);
      await choice.click();
      await choice.waitForElementState("hidden");
    }
    await page.getByText("Stored 2 rows").waitFor();

    assert.deepEqual(await campaign.values(), [1.234, 2.5]);
  },
  { expectedErrors: /422/ },
);

browserTest(
  "a refused file shows the row at fault, and is read again once it is mended",
  async (page, server) => {
    const campaign = await server.create(SQUARE);
    await open(page, campaign);
    const rows = SLOPE.map(({ point, value }) => `${point.x},${point.y},${value}`);
    await upload(page, server, ["x,y,value", ...rows.with(5, "3,3,3O.3")]);
    assert.equal(await page.locator(".excerpt [aria-current=true]").textContent(), "3,3,3O.3");

    await upload(page, server, ["x,y,value", ...rows]);
    await page.getByText("Stored 16 rows").waitFor();
    assert.equal(await page.locator(".excerpt").count(), 0);
  },
  { expectedErrors: /422/ },
);
