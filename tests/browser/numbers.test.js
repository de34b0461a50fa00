import assert from "node:assert/strict";
import { test } from "node:test";
import { formatCoordinate, parseRow } from "../../dashboard/campaign/points.js";
import { parseDecimal, parseDecimals, parseSeries } from "../../dashboard/ui/decimal.js";
import { formatEstimate, formatNumber } from "../../dashboard/ui/format.js";
import { formatFineShare, formatShare } from "../../dashboard/ui/share.js";

test("a number is read with either decimal mark", () => {
  const typed = ["81,4", " 81.4 ", "0,123", "1234,567", "−3", ",5", "1,5E-3", "1.234"];
  assert.deepEqual(typed.map(parseDecimal), [81.4, 81.4, 0.123, 1234.567, -3, 0.5, 0.0015, 1.234]);
});

test("what could be misread is refused", () => {
  for (const typed of [
    "",
    "1,234",
    "-12,500",
    "1,234.5",
    "1.234,5",
    "1 234",
    "12 nm",
    "0x10",
    "1e999",
    "10²",
  ]) {
    assert.throws(() => parseDecimal(typed), Error, typed);
  }
});

test("a list is read as programs and spreadsheets write it", () => {
  for (const typed of ["1.5 2", "1,5\t2", "1,5;2", "1.5, 2", "[1.5,2]", "[ 1.5  2. ]", "1,5 ; 2"]) {
    assert.deepEqual(parseDecimals(typed, 2), [1.5, 2], typed);
  }
});

test("a list whose commas could be decimal is refused, and so is one of another length", () => {
  for (const typed of ["[1,9 1,4]", "[1,9, 1,4]", "[1,9;1,4]", "1,9 1,4", "1,9,1,4", "1 2 3 4 5"]) {
    assert.throws(() => parseDecimals(typed, 4), Error, typed);
  }
});

test("rows go on after Z as on a plate of 1536", () => {
  const letters = [1, 26, 27, 32].map((row) => formatCoordinate(row, { letters: true }));
  assert.deepEqual(letters, ["A", "Z", "AA", "AF"]);
  assert.deepEqual(letters.map(parseRow), [1, 26, 27, 32]);
});

test("rounding hides nothing that matters", () => {
  assert.deepEqual(
    [333611.2, 0.30000000000000004, -2.5e-9].map((value) => formatNumber(value)),
    ["333611", "0.3", "−2.5e-9"],
  );
  assert.equal(formatEstimate(1000000.12345, 0.02), "1000000.123");
  assert.deepEqual([0, 0.001, 0.999, 1].map(formatShare), ["0%", "<1%", ">99%", "100%"]);
});

test("a share is never rounded to none, to all, or on to or past its limit", () => {
  const written = (limit) => (share) => formatFineShare(share, { limit }).share;
  assert.deepEqual([0, 1e-7, 0.0004, 0.023, 0.312, 0.9996, 1 - 1e-7, 1].map(written()), [
    "0%",
    "<0.01%",
    "0.04%",
    "2.3%",
    "31%",
    "99.96%",
    ">99.99%",
    "100%",
  ]);
  assert.deepEqual([0.8, 0.846, 0.8496, 0.849999, 0.85, 0.850001, 0.853].map(written(0.85)), [
    "80%",
    "84.6%",
    "84.96%",
    "<85%",
    "85%",
    ">85%",
    "85.3%",
  ]);
  assert.deepEqual([0.851, 0.853].map(written(0.852)), ["85%", "85.3%"]);
  assert.deepEqual([0.07, 0.0704].map(written(0.07)), ["7%", "7.04%"]);
});

test("an interval shows its width, and its side of the limit", () => {
  const range = (share, interval, limit) => formatFineShare(share, { interval, limit }).range;
  assert.equal(range(0.31, [0.291, 0.332]), "29 to 33%");
  assert.equal(range(0.31, [0.308, 0.313]), "30.8 to 31.3%");
  assert.equal(range(0.8, [0.7, 0.851], 0.85), "70 to 85.1%");
  assert.equal(range(0.31, [0.31, 0.31]), undefined);
});

test("pasted data keeps its gaps in their places, and a table is refused", () => {
  const ways = [
    "\n1,5\n\n2\n",
    "\t1.5\tNA\t2",
    "-; 1,5; ; 2",
    "[nan, 1.5,\n None, 2]",
    "– 1.5 - 2",
  ];
  for (const typed of ways) assert.deepEqual(parseSeries(typed), [null, 1.5, null, 2], typed);
  for (const typed of ["", "0\t1.5\n1\t2\n", "0 1.5\n1 2", "1,2,3", "1,234\n2", "depth\n1\n2"])
    assert.throws(() => parseSeries(typed), Error, typed);
});
