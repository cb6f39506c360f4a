import assert from "node:assert/strict";
import { test } from "node:test";

import { listed } from "../../api/static/lib/words.js";

test("a list has commas, and its last two are joined by a word", () => {
  assert.equal(listed(["blue", "green", "red"]), "blue, green and red");
});
