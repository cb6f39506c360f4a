import assert from "node:assert/strict";
import { test } from "node:test";

import { Acceptance } from "../../api/static/cameras/acceptance.js";
import { bestLens, hold } from "../../api/static/cameras/lens.js";

const DAY_MS = 86_400_000;
const named = (...labels) => labels.map((label) => ({ label, deviceId: label }));
const IPHONE = named("Front Camera", "Back Dual Wide Camera", "Back Ultra Wide Camera", "Back Camera");

test("the plain back lens is used, unless another was chosen", () => {
  assert.equal(bestLens(IPHONE, null).label, "Back Camera");
  assert.equal(bestLens(IPHONE, "Front Camera").label, "Front Camera");
  assert.equal(bestLens(named("camera2 2, facing back", "camera2 0, facing back"), null).label[8], "0");
});

test("focus and zoom are held with what the browser offers", async () => {
  const asked = [];
  const track = {
    getCapabilities: () => ({ focusMode: ["continuous", "manual"], zoom: { min: 0.5, max: 8 } }),
    getSettings: () => ({ focusDistance: 1.4 }),
    applyConstraints: async ({ advanced }) => asked.push(...advanced),
  };
  assert.equal(await hold(track, true), true);
  assert.deepEqual(asked, [{ zoom: 1 }, { focusMode: "manual", focusDistance: 1.4 }]);
  assert.equal(await hold({ getSettings: () => ({}) }, true), false);
});

test("a week after its warning was accepted, the page blames that for silence", () => {
  const kept = new Map();
  const storage = { getItem: (key) => kept.get(key), setItem: (key, value) => kept.set(key, value) };
  const loadedOn = (day) => new Acceptance(storage, day * DAY_MS);
  assert.equal(loadedOn(100).forewarning(100 * DAY_MS), null);
  const nextWeek = loadedOn(106.9);
  assert.match(nextWeek.forewarning(106.9 * DAY_MS), /will forget/);
  assert.match(nextWeek.whenUnanswered(107 * DAY_MS), /forgets after a week/);
  assert.match(loadedOn(107.1).whenUnanswered(107.2 * DAY_MS), /Wi-Fi/);
});
