import assert from "node:assert/strict";
import { browserTest, connection, open } from "./browser.js";
import { SQUARE } from "./campaigns.js";

const fields = (page) => page.locator(".suggestions input");

/** Asks on the page, and waits until it lists `total` rows. */
async function ask(page, count, total = count) {
  await page.getByLabel("Number of points").fill(String(count));
  await page.keyboard.press("Enter");
  await fields(page)
    .nth(total - 1)
    .waitFor();
  await page.locator(".suggestions input:focus").waitFor();
}

/** What each suggestion was answered with, in the order of asking. */
async function answers(campaign) {
  const [suggestions, readings] = await Promise.all(
    ["/suggestions?all=true", "/observations"].map(campaign.get),
  );
  return suggestions.items.map(
    ({ id }) => readings.items.find(({ suggestion }) => suggestion === id)?.value ?? null,
  );
}

browserTest("Enter goes on to the user's own next row, and never back", async (page, server) => {
  const campaign = await server.create(SQUARE);
  await campaign.ask(1, "robot");
  await open(page, campaign);
  await ask(page, 2, 3);
  await campaign.ask(1, "robot");
  await campaign.ask(1);
  await ask(page, 2, 7);
  await page.reload();

  await fields(page).nth(2).focus();
  await page.keyboard.type("11\n22\n33\n");
  await page.locator("#ask:focus").waitFor();
  await fields(page).nth(4).waitFor({ state: "detached" });

  assert.deepEqual(await answers(campaign), [null, null, 11, null, null, 22, 33]);
});

browserTest("no key is lost while tells are on their way", async (page, server, relay) => {
  const campaign = relay.to(await server.create(SQUARE));
  await open(page, campaign);
  await ask(page, 4);
  const release = relay.hold(/tell/);

  await page.keyboard.type("81.4\n172.5\n3\n40");
  release();
  await fields(page).nth(1).waitFor({ state: "detached" });
  await page.keyboard.type("4.5\n");
  await page.getByText("No point is waiting").waitFor();

  assert.deepEqual(await answers(campaign), [81.4, 172.5, 3, 404.5]);
});

browserTest(
  "typing goes on past the rows that are listed at first",
  async (page, server, relay) => {
    const campaign = relay.to(await server.create(SQUARE));
    await campaign.ask(52);
    await open(page, campaign);
    const release = relay.hold(/tell/);
    await fields(page).nth(49).focus();
    await page.keyboard.type("50\n51\n52\n");
    release();
    await fields(page).nth(49).waitFor({ state: "detached" });

    assert.deepEqual((await answers(campaign)).slice(48), [null, 50, 51, 52]);
  },
);

browserTest(
  "a reading that was not stored stays in its row, and holds the user on the page",
  async (page, server, relay) => {
    const campaign = relay.to(await server.create(SQUARE));
    await open(page, campaign);
    await ask(page, 2);
    const mend = relay.fail(/tell/, 502);
    await page.keyboard.type("7\n");
    await page.getByText("1 reading above may not be stored").waitFor();
    mend();
    await page.keyboard.type("8\n");
    await page.getByText("Saved 8").waitFor();

    const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
    await page.getByRole("link", { name: "Campaigns" }).click();
    await asked;
    await page.waitForURL(campaign.url);
    await fields(page).press("Enter");
    await page.getByText("Saved 7").waitFor();
    assert.deepEqual(await answers(campaign), [7, 8]);
  },
  { expectedErrors: /502/ },
);

browserTest(
  "a row whose answer was lost is stored once",
  async (page, server, relay) => {
    const campaign = relay.to(await server.create(SQUARE));
    await open(page, campaign);
    await ask(page, 1);
    relay.loseAnswer(/tell/);
    await page.keyboard.type("7\n");
    await page.getByText("This point has an answer now").waitFor();
    await fields(page).press("Enter");
    await page.getByText("Saved 7").waitFor();

    assert.deepEqual(await campaign.values(), [7]);
  },
  { expectedErrors: /net::ERR_/ },
);

browserTest("a tell that hangs gives up, and keeps its reading", async (page, server, relay) => {
  const campaign = relay.to(await server.create(SQUARE));
  await page.clock.install();
  await open(page, campaign);
  await ask(page, 1);
  relay.hold(/tell/);
  await page.keyboard.type("7\n");
  await page.clock.fastForward(21_000);

  await page.locator(".suggestions").getByText("The server does not answer").waitFor();
  assert.equal(await fields(page).inputValue(), "7");
});

browserTest(
  "a failure outlasts a reload, on the map too, and can be undone",
  async (page, server) => {
    const campaign = await server.create(SQUARE);
    await campaign.ask(1);
    await open(page, campaign);
    await page.getByRole("button", { name: "Failed" }).click();
    await page.getByLabel("It can never be measured").check();
    await page.getByRole("button", { name: "Mark as failed" }).click();
    await page.getByText("No point is waiting").waitFor();
    assert.equal((await campaign.get("/suggestions?all=true")).items[0].state, "unreachable");
    assert.deepEqual(await campaign.values(), []);

    await page.reload();
    await connection(page, "Live");
    await page
      .getByRole("region", { name: "Failures" })
      .getByText("can never be measured")
      .waitFor();
    await page.locator(".stage .symbol.failed").waitFor();
    await page.getByRole("button", { name: "Undo the failure" }).click();
    await page.locator(".suggestions input:focus").waitFor();
    await page.keyboard.type("5\n");
    await page.getByText("Saved 5").waitFor();

    assert.deepEqual(await answers(campaign), [5]);
    await page.getByRole("region", { name: "Failures" }).waitFor({ state: "detached" });
  },
);
