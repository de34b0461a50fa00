/** @file Small campaigns whose right answer is plain to see. */

export const TARGET = [236, 148, 20];
export const REST = [38, 128, 190];

/** Over x and y from 0 to 10, where the value is above 55. */
export const SQUARE = {
  name: "Square",
  domain: { axes: ["x", "y"].map((name) => ({ name, min: 0, max: 10, step: 1 })) },
  threshold: 55,
  side: "above",
  seed: 1,
};

/** The same, as a lab would describe it. */
export const WAFER = {
  ...SQUARE,
  name: "Wafer",
  unit: "µs",
  domain: { axes: SQUARE.domain.axes.map((axis) => ({ ...axis, unit: "mm" })) },
};

/** Readings of 10 x + y / 10 on a lattice over the square, whose right half is then the target. */
export const SLOPE = [0, 3, 7, 10].flatMap((x) =>
  [0, 3, 7, 10].map((y) => ({ point: { x, y }, value: 10 * x + y / 10 })),
);

export async function measuredSquare(server, settings) {
  const campaign = await server.create({ ...SQUARE, ...settings });
  await campaign.tell(...SLOPE);
  return campaign;
}
