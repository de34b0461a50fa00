import assert from "node:assert/strict";
import { browserTest, connection, open, textOf } from "./browser.js";
import { measuredSquare, SLOPE, SQUARE, WAFER } from "./campaigns.js";
import { download } from "./files.js";

const openMenu = (page) => page.getByRole("button", { name: "Download" }).click();

async function fromMenu(page, label) {
  await openMenu(page);
  return download(page, new RegExp(`^${label}`));
}

const token = "a-token-for-the-browser-tests";

browserTest(
  "the report, polygons, GeoTIFF and SVG are saved, with a token too",
  async (page, server) => {
    const campaign = await server.create({ ...WAFER, noise_sd: 30 });
    await campaign.tell(...SLOPE);
    await page.goto(campaign.url);
    await page.getByLabel("Token").fill(token);
    await page.keyboard.press("Enter");
    await connection(page, "Live");
    await page.getByRole("radio", { name: "Uncertainty" }).check();

    const [best, could] = [
      JSON.parse((await fromMenu(page, "Polygons: best guess")).bytes),
      JSON.parse((await fromMenu(page, "Polygons: could be")).bytes),
    ];
    assert.deepEqual([best.probability, could.probability], [null, 0.05]);
    assert.equal(best.area, (await campaign.get()).summary.target_area);
    assert(could.area > best.area, `${could.area} could be, of ${best.area}`);

    for (const [label, file, route] of [
      ["GeoTIFF", "Wafer map.tif", "map.tif"],
      ["Drawing", "Wafer map.svg", "map.svg?layer=sd"],
    ]) {
      const served = await fetch(`${campaign.url.replace("#", "v1")}/${route}`, {
        headers: { Authorization: `Bearer ${token}` },
      });
      const { name, bytes } = await fromMenu(page, label);
      assert.equal(name, file);
      assert(bytes.equals(Buffer.from(await served.arrayBuffer())), `${file} is not ${route}`);
    }
    assert.match(String((await fromMenu(page, "Report")).bytes), /^<!doctype html>.*Wafer/is);
  },
  { token, expectedErrors: /401/ },
);

browserTest("a file is offered only for a slice that has it", async (page, server) => {
  const offered = async () => {
    const labels = await page.locator(".menu .item").allTextContents();
    return labels
      .join()
      .match(/Report|Polygons|GeoTIFF|Boundary/g)
      .join();
  };
  const axes = [...SQUARE.domain.axes, { name: "solvent", values: ["water", "oil"] }];
  await open(page, await server.create({ ...SQUARE, domain: { axes } }));
  await page.getByLabel("At solvent").selectOption({ label: "oil" });
  await page.getByText("At solvent = oil").waitFor();
  assert.equal(await offered(), "Report,Polygons,Polygons,GeoTIFF,Boundary");
  const { bytes } = await fromMenu(page, "Polygons: best guess");
  assert.deepEqual(JSON.parse(bytes).slice, { solvent: "oil" });

  await page.getByLabel("Up", { exact: true }).selectOption("solvent");
  await page.getByRole("img", { name: "Class over x and solvent" }).waitFor();
  assert.equal(await offered(), "Report");

  const candidates = [1, 2, 3, 4, 5, 6].map((turn) => ({ x: Math.cos(turn), y: Math.sin(turn) }));
  await open(page, await server.create({ ...SQUARE, domain: { candidates } }));
  await page.getByRole("img", { name: "Class over x and y" }).waitFor();
  assert.equal(await offered(), "Report,Polygons,Polygons,Boundary");

  await open(page, await server.create({ ...SQUARE, domain: { axes: axes.slice(0, 1) } }));
  await page.getByRole("img", { name: "Estimate along x" }).waitFor();
  assert.equal(await offered(), "Report,Boundary");
});

browserTest(
  "a file that is refused gives the server's cause",
  async (page, server) => {
    const axes = ["x", "y"].map((name) => ({ name, values: [0, 3, 4.7, 7, 10] }));
    await open(page, await measuredSquare(server, { domain: { axes } }));
    await openMenu(page);
    await page.getByRole("button", { name: "GeoTIFF" }).click();

    const cause = page.getByRole("alert").filter({ hasText: /./ });
    assert.match(await textOf(cause), /^A GeoTIFF needs cells on an evenly spaced grid/);
  },
  { expectedErrors: /422/ },
);
