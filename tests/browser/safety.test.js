import assert from "node:assert/strict";
import { browserTest, connection, mapColour, open, readout } from "./browser.js";
import { SLOPE, SQUARE, TARGET } from "./campaigns.js";

browserTest("names, units, labels and metadata stay text", async (page, server) => {
  const [axis, label] = ["<img src=x>", "<b>bold</b>"];
  const domain = {
    axes: [
      { name: axis, values: [label, "温度"] },
      { ...SQUARE.domain.axes[1], unit: "<u>mm" },
    ],
  };
  const campaign = await server.create({ ...SQUARE, name: "<script>", unit: "<b>µs", domain });
  await campaign.tell({ point: { [axis]: label, y: 1 }, value: 1, metadata: "<u>note</u>" });
  await open(page, campaign);

  assert.equal(await page.getByRole("heading", { level: 1 }).textContent(), "<script>");
  assert.equal(await page.title(), "<script> · Strandline");
  await page.getByRole("cell", { name: label }).waitFor();
  await page.getByRole("columnheader", { name: "y (<u>mm)" }).waitFor();
  await page.getByRole("columnheader", { name: "Value (<b>µs)" }).waitFor();
  await page.getByText("Metadata").click();
  await page.getByText("<u>note</u>").waitFor();
  await page.getByRole("application").press("Shift+ArrowLeft");
  assert.equal((await readout(page))[axis], label);
  assert.equal(await page.locator("main :is(script, img, b, u)").count(), 0);

  await page.getByRole("link", { name: "Campaigns" }).click();
  await page.getByRole("link", { name: "<script>" }).waitFor();
});

browserTest(
  "the page is served under a strict policy, and is cached until it changes",
  async (_, server) => {
    const { headers } = await fetch(server.url);
    assert.match(headers.get("content-security-policy"), /default-src 'none'; script-src 'self';/);
    assert.doesNotMatch(headers.get("content-security-policy"), /unsafe|\*/);

    const again = await fetch(server.url, { headers: { "If-None-Match": headers.get("etag") } });
    assert.equal(again.status, 304);
    assert.equal((await fetch(`${server.url}/dashboard/tsconfig.json`)).status, 404);
    assert.equal(
      (await fetch(server.url, { headers: { Origin: "http://lab.example" } })).status,
      403,
    );
  },
);

const token = "a-token-for-the-browser-tests";

browserTest(
  "a token is asked for, and then goes with every request but into no address",
  async (page, server) => {
    const campaign = await server.create(SQUARE);
    const addresses = [];
    page.on("request", (request) => addresses.push(request.url()));
    await page.goto(campaign.url);
    await page.getByLabel("Token").fill("wrong");
    await page.keyboard.press("Enter");
    await page.getByText("did not accept that token").waitFor();
    await page.getByLabel("Token").fill(token);
    await page.keyboard.press("Enter");
    await connection(page, "Live");

    await campaign.tell(...SLOPE);
    await mapColour(page, [0.9, 0.5], TARGET);
    await page.getByRole("button", { name: "Download" }).click();
    const saving = page.waitForEvent("download");
    await page.getByRole("button", { name: "Picture of the map" }).click();
    assert.equal((await saving).suggestedFilename(), "Square map.png");
    assert(addresses.every((address) => address.includes(server.url) && !address.includes(token)));

    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByText("This server needs a token").waitFor();
  },
  { token, expectedErrors: /401/ },
);
