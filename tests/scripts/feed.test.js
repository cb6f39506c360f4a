import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { browser } from "./browser.js";

// They use the browser as they load.
const { Feed } = await import("../../api/static/lib/feed.js");
const { PublishedFeed } = await import("../../api/static/lib/published-feed.js");

const state = (version, table = 1) => ({ table, version });
const follow = (table = 1) => new Feed(table, () => {});

beforeEach(() => browser.reset());

test("a poll that the stream has overtaken takes nothing back", async () => {
  const feed = follow();
  browser.stream(state(6));
  await browser.answer(state(5));
  assert.equal(feed.state.version, 6);
});

test("a poll that the reply to an edit has overtaken takes nothing back", async () => {
  const feed = follow();
  feed.accept(state(6));
  await browser.answer(state(5));
  assert.equal(feed.state.version, 6);
});

test("the stream takes back nothing that an edit's reply has brought", () => {
  const feed = follow();
  feed.accept(state(6));
  browser.stream(state(5));
  assert.equal(feed.state.version, 6);
});

test("a cache that is behind the stream is asked again, without its tag", async () => {
  const feed = follow();
  await browser.answer(state(5));
  browser.stream(state(6));
  await browser.wait(2);
  await browser.answer(state(5), { headers: { ETag: '"5"' } });
  await browser.wait(2);
  assert.equal(feed.state.version, 6);
  assert.deepEqual(browser.requests[0].headers, {});
});

test("a server that counts from 1 again is believed once the old stream has ended", async () => {
  const feed = follow();
  browser.stream(state(90));
  await browser.answer(state(90));
  browser.streams[0].onerror();
  await browser.wait(2);
  await browser.answer(state(1));
  assert.equal(feed.state.version, 1);
});

test("a table that is added during a poll is kept, and one that is retired goes", async () => {
  const feed = follow(null);
  browser.stream(state(1, 2));
  await browser.answer([state(1)]);
  assert.equal(feed.states.size, 2);
  await browser.wait(2);
  await browser.answer([state(1)]);
  assert.deepEqual([...feed.states.keys()], [1]);
});

test("only one poll is on its way at a time", async () => {
  follow().refresh();
  await browser.wait(2);
  assert.equal(browser.requests.length, 1);
});

test("a failed poll makes the page stale, and a 304 makes it fresh", async () => {
  const feed = follow();
  await browser.answer(null, { status: 502 });
  assert.ok(feed.staleSince);
  assert.equal(feed.isMissing, false);
  await browser.wait(2);
  await browser.answer(null, { status: 304 });
  assert.equal(feed.staleSince, null);
});

test("a retired table is missing until it is back", async () => {
  const feed = follow();
  await browser.answer(null, { status: 404 });
  assert.equal(feed.isMissing, true);
  await browser.wait(2);
  await browser.answer(state(2));
  assert.equal(feed.isMissing, false);
});

test("the page reloads after a restore, but not for a cache's earlier count", async () => {
  follow();
  for (const [count, reloads] of [
    [2, 0],
    [1, 0],
    [3, 1],
  ]) {
    await browser.answer(state(1), { headers: { "Winkeye-Restores": count } });
    assert.equal(browser.reloads, reloads);
    await browser.wait(2);
  }
});

test("a site that is a few minutes behind says so, and is stale only once it has stopped", async () => {
  const [feed, stamped] = [new PublishedFeed(1, () => {}), { table: 1, watched_at_s: 1 }];
  await browser.answer(stamped);
  await browser.wait(400);
  await browser.answer(stamped);
  assert.ok(feed.asOf);
  assert.equal(feed.staleSince, null);
  await browser.wait(400);
  await browser.answer(stamped);
  assert.ok(feed.staleSince);
});
