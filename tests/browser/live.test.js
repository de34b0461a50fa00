import assert from "node:assert/strict";
import { browserTest, connection, mapColour, open } from "./browser.js";
import { measuredSquare, REST, SLOPE, SQUARE, TARGET } from "./campaigns.js";

browserTest(
  "the map follows a tell and a new threshold from outside, with no reload",
  async (page, server) => {
    const campaign = await server.create(SQUARE);
    await open(page, campaign);
    page.on("load", () => assert.fail("the page was loaded again"));
    await page.locator(".legend").getByText("undecided", { exact: true }).waitFor();

    await campaign.tell(...SLOPE);
    await mapColour(page, [0.9, 0.5], TARGET);
    await mapColour(page, [0.3, 0.5], REST);
    await page.getByRole("img", { name: "Share in the target" }).waitFor();

    await campaign.change({ threshold: 12 });
    await mapColour(page, [0.3, 0.5], TARGET);
    await page.getByText("above 12 (target)").waitFor();
  },
);

browserTest("an idle page asks for nothing, so it causes no fit", async (page, server, relay) => {
  const campaign = relay.to(await measuredSquare(server));
  await campaign.get("/map");
  await page.clock.install();
  await open(page, campaign);
  await page.getByRole("img", { name: "Share in the target" }).waitFor();
  await page.getByRole("table").waitFor();

  const requests = [];
  // The server's keep-alives do not follow this clock, so the page will try to connect again.
  relay.hold(/events/);
  page.on(
    "request",
    (request) => request.url().endsWith("/events") || requests.push(request.url()),
  );
  await page.clock.runFor(30_000);
  await page.getByRole("radio", { name: "Mean" }).check();
  await page.getByRole("img", { name: "Mean over x and y" }).waitFor();
  assert.deepEqual(requests, []);
});

browserTest(
  "the page says when it is offline, catches up, and says when the campaign is gone",
  async (page, server) => {
    const campaign = await server.create(SQUARE);
    await open(page, campaign);
    await server.kill();
    await connection(page, "Offline");
    await page.getByText("This is how things stood at").waitFor();

    await server.resume();
    await campaign.tell(...SLOPE);
    await mapColour(page, [0.9, 0.5], TARGET);
    await connection(page, "Live");

    await campaign.remove();
    await connection(page, "Stale");
    await page.getByText("Not available").waitFor();
  },
  { expectedErrors: /net::ERR_|404/ },
);

browserTest("the list gains campaigns, with their answer and advice", async (page, server) => {
  await page.goto(server.url);
  await page.getByRole("link", { name: "Start from a file" }).waitFor();
  const campaign = await server.create({ ...SQUARE, budget: SLOPE.length });
  await campaign.tell(...SLOPE);

  const row = page.getByRole("listitem").filter({ hasText: "Square" });
  await row.getByText("16 of 16 measured").waitFor();
  await row.getByText(/45(\.5)?% is above 55/).waitFor();
  await row.getByText("Budget used").waitFor();
  await row.click();
  await page.getByRole("heading", { name: "Square" }).waitFor();
});

browserTest("a failed fit is said to leave the map stale", async (page, server, relay) => {
  const campaign = relay.to(await measuredSquare(server));
  await campaign.get("/map");
  // A real fit cannot be made to fail from outside.
  relay.edit(/events/, (status) => Object.assign(status, { fit_error: "out of memory" }));
  await page.goto(campaign.url);

  await connection(page, "Stale");
  await page.getByRole("alert").getByText("The last fit failed. Out of memory.").waitFor();
  await mapColour(page, [0.9, 0.5], TARGET);
});

browserTest(
  "a server that stops in good order is not live, and is read afresh",
  async (page, server, relay) => {
    await open(page, relay.to(await measuredSquare(server)));
    const resume = relay.hold(/events/);
    relay.endStreams();
    await connection(page, "Offline");

    // As after a restore from a backup: other data, under the same revision.
    relay.edit(/observations/, ({ items }) => Object.assign(items.at(-1), { value: 4321 }));
    resume();
    await page.getByRole("cell", { name: "4321" }).waitFor();
    await connection(page, "Live");
  },
);

browserTest("a server that hangs is not live", async (page, server, relay) => {
  await page.clock.install();
  await open(page, relay.to(await measuredSquare(server)));
  relay.freezeStreams();
  const resume = relay.hold(/v1/);
  await page.clock.fastForward(21_000);
  await connection(page, "Offline");

  resume();
  await connection(page, "Live");
});

browserTest(
  "the page is not live while a part of it is late or has failed",
  async (page, server, relay) => {
    const campaign = relay.to(await measuredSquare(server));
    await open(page, campaign);
    const release = relay.hold(/observations\?/);
    await campaign.change({ threshold: 12 });
    await mapColour(page, [0.3, 0.5], TARGET);
    await connection(page, "Updating");
    release();
    await connection(page, "Live");

    const mend = relay.fail(/progress/, 502);
    await campaign.change({ threshold: 55 });
    await connection(page, "Stale");
    mend();
    await connection(page, "Live");
  },
  { expectedErrors: /502/ },
);

browserTest(
  "a page whose token is revoked is not live",
  async (page, server, relay) => {
    await open(page, relay.to(await measuredSquare(server)));
    relay.fail(/v1/, 401);
    relay.endStreams();

    await page.getByRole("dialog", { name: "Sign in" }).waitFor();
    await page.getByText("Signed out").waitFor();
  },
  { expectedErrors: /401/ },
);
