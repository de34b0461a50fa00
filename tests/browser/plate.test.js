import assert from "node:assert/strict";
import { browserTest, hover, mapColour, open } from "./browser.js";
import { REST, TARGET } from "./campaigns.js";

const PLATE = {
  domain: {
    axes: [
      { name: "row", min: 1, max: 8, step: 1, letters: true },
      { name: "column", min: 1, max: 12, step: 1 },
    ],
  },
  threshold: 45,
  side: "below",
  seed: 1,
};

/** A well's place on the map, as shares of its width and of its height from the foot. */
const at = (row, column) => [(column - 0.4) / 12, 1 - (row - 0.3) / 8];

browserTest(
  "a plate has round wells, with A1 at the top left, and keeps its letters",
  async (page, server) => {
    const campaign = await server.create(PLATE);
    await campaign.tell(
      ...[1, 3, 6, 8].flatMap((row) =>
        [1, 5, 12].map((column) => ({ point: { row, column }, value: 10 * row })),
      ),
    );
    const [{ point }] = await campaign.ask(1);
    await open(page, campaign);

    const { width, height } = await page.locator("canvas").boundingBox();
    assert(Math.abs(width / height - 1.5) < 0.01, `the plate is ${width} by ${height}`);
    await mapColour(page, at(1, 5), TARGET);
    await mapColour(page, at(8, 5), REST);
    await mapColour(page, [2 / 12, 7 / 8], [0, 0, 0]);
    const tickOf = (letter) =>
      page.locator(".stage text").getByText(letter, { exact: true }).boundingBox();
    assert((await tickOf("A")).y < (await tickOf("H")).y);
    assert.equal((await hover(page, at(2, 7))).Well, "B7");
    assert.equal(
      await page.locator(".suggestions .point").textContent(),
      `${"ABCDEFGH"[point.row - 1]}${point.column}`,
    );

    await page.getByRole("button", { name: "Add a reading" }).click();
    for (const [label, text] of Object.entries({ Reading: "21", row: "b", column: "7" })) {
      await page.getByRole("dialog").getByLabel(label, { exact: true }).fill(text);
    }
    await page.keyboard.press("Enter");
    await page.getByRole("row", { name: /^13 B7 21 / }).waitFor();
    assert.deepEqual((await campaign.get("/observations")).items.at(-1).point, {
      row: 2,
      column: 7,
    });
  },
);

browserTest("a few wells keep their places on the plate", async (page, server) => {
  const candidates = [
    { row: 2, column: 2 },
    { row: 3, column: 7 },
    { row: 8, column: 12 },
  ];
  await open(
    page,
    await server.create({ ...PLATE, domain: { ...PLATE.domain, candidates, cells: candidates } }),
  );

  assert.equal((await hover(page, at(3, 7))).Well, "C7");
  assert.deepEqual(await hover(page, at(3, 6)), {});
});
