import assert from "node:assert/strict";
import { test } from "node:test";
import { pinched } from "../../api/static/lib/pinch.js";
import { whatChanged } from "../../api/static/lib/news.js";
import { offMat } from "../../api/static/scorer/drafted.js";

const counts = (blue, text) => ({ tiddlies: { blue, green: 1, red: 1, yellow: 1 }, score: { text } });

test("an edit is reported by the counts and the score that it changed", () => {
  assert.equal(whatChanged(counts(3, "4–3"), counts(5, "5–2")), "Blue 3 → 5. Score 4–3 → 5–2.");
  assert.equal(whatChanged(counts(3, "4–3"), counts(3, "4–3")), "No count changed.");
});

test("a wink that went off and is then not played costs no shot", () => {
  const changes = ["off", "unplay", "move"].map((action) => ({ action, wink: "blue-1" }));
  assert.deepEqual(offMat(["red-1"], changes), ["red-1"]);
});

test("a pinch keeps what is between the fingers between them", () => {
  assert.deepEqual(pinched([0, 0, 100, 50], 2, [20, 10], [10, 0]), [5, 5, 50, 25]);
});
