// Keeps tables' states up to date: by a stream while one works, and by polling while it doesn't.

import { published } from "./addresses.js";
import { PublishedFeed } from "./published-feed.js";
import { reloadIfRestored } from "./restores.js";
import { mayStream } from "./seats.js";
import { patience } from "./server.js";

// The server's heartbeat comes every 5 s.
const SILENT_AFTER_S = 7;
const REOPEN_AFTER_S = 20;
const RETRY_AFTER_S = 3;
const POLL_EVERY_S = 1.5;
const POLL_PATIENCE_S = 4;
// A heartbeat that is older than this has been held up by a proxy.
const HELD_UP_S = 3;

const now = () => performance.now() / 1000;

class ServersFeed {
  /** By the table's number. */
  states = new Map();
  /** When the server was last heard from, if it has stopped answering. */
  staleSince = null;
  /** The table has been retired, or never was. It is still asked for, since it may come back. */
  isMissing = false;

  #table;
  #onchange;
  #stream = null;
  #openAt = 0;
  #streamHeardAt = -Infinity;
  #pollAt = 0;
  #mustPoll = true;
  #etag = null;
  #arrivals = 0;
  /** The version of each table that the open stream last brought. A proxy's cache may be behind it. */
  #streamed = new Map();
  #serverAhead = 0;
  #lastWord = new Date();

  /** With no table, every table is followed. */
  constructor(table, onchange) {
    [this.#table, this.#onchange] = [table, onchange];
    document.addEventListener("visibilitychange", () => this.refresh());
    setInterval(() => this.#tend(), 500);
    this.#tend();
  }

  get state() {
    return this.states.get(this.#table);
  }

  get serverTime() {
    return now() + this.#serverAhead;
  }

  /** Takes a state from the stream or from the reply to an edit, unless a later one has overtaken it. */
  accept(state) {
    if (state.version <= this.states.get(state.table)?.version) return;
    this.#arrivals += 1;
    this.states.set(state.table, state);
    this.#onchange();
  }

  refresh() {
    this.#mustPoll = true;
    this.#tend();
  }

  #tend() {
    const silence = now() - this.#streamHeardAt;
    if (this.#stream && (!mayStream() || Math.min(silence, now() - this.#openAt) > REOPEN_AFTER_S)) this.#close();
    if (!this.#stream && mayStream() && now() >= this.#openAt) this.#open();
    if ((this.#mustPoll || silence > SILENT_AFTER_S) && now() >= this.#pollAt) this.#poll();
  }

  #open() {
    this.#openAt = now();
    this.#stream = new EventSource(this.#table ? `/api/tables/${this.#table}/stream` : "/api/stream");
    this.#stream.onerror = () => this.#close();
    this.#stream.onmessage = (event) => {
      const state = JSON.parse(event.data);
      this.#streamed.set(state.table, state.version);
      this.accept(state);
    };
    this.#stream.addEventListener("heartbeat", (event) => {
      const ahead = JSON.parse(event.data).server_time_s - now();
      if (ahead < this.#serverAhead - HELD_UP_S) return;
      this.#serverAhead = Math.max(ahead, this.#serverAhead);
      [this.#streamHeardAt, this.#lastWord] = [now(), new Date()];
    });
  }

  #close() {
    this.#stream.close();
    this.#streamed.clear();
    [this.#stream, this.#streamHeardAt, this.#openAt] = [null, -Infinity, now() + RETRY_AFTER_S];
    this.#mustPoll = true;
  }

  async #poll() {
    this.#pollAt = Infinity;
    const arrivals = this.#arrivals;
    const wasMissing = this.isMissing;
    const reply = await this.#fetch();
    this.#pollAt = now() + POLL_EVERY_S;
    this.#mustPoll = !reply;
    if (reply) this.#lastWord = new Date();
    for (const state of reply ?? []) {
      if (state.version < this.#streamed.get(state.table)) {
        [this.#mustPoll, this.#etag] = [true, null];
        continue;
      }
      // A server with new data counts from 1 again, so a reply that nothing overtook is right whatever its version.
      const overtaken = arrivals !== this.#arrivals && state.version <= this.states.get(state.table)?.version;
      if (!overtaken) this.states.set(state.table, state);
    }
    // A table has been retired. A 304 brings no states at all.
    for (const table of reply?.length ? this.states.keys() : [])
      if (!reply.some((state) => state.table === table) && arrivals === this.#arrivals) this.states.delete(table);
    const wasStale = this.staleSince;
    this.staleSince = reply ? null : this.#lastWord;
    if (reply?.length || wasStale !== this.staleSince || wasMissing !== this.isMissing) this.#onchange();
  }

  /** The states that have changed, or null if the server didn't answer. */
  async #fetch() {
    try {
      const reply = await fetch(this.#table ? `/api/tables/${this.#table}` : "/api/tables", {
        headers: this.#etag ? { "If-None-Match": this.#etag } : {},
        cache: "no-store",
        signal: patience(POLL_PATIENCE_S * 1000),
      });
      reloadIfRestored(reply);
      this.isMissing = reply.status === 404 && this.#table !== null;
      if (!reply.ok && reply.status !== 304) throw new Error(reply.statusText);
      this.#serverAhead = Number(reply.headers.get("Server-Time")) - now();
      const states = reply.ok ? [await reply.json()].flat() : [];
      this.#etag = reply.headers.get("ETag");
      return states;
    } catch {
      this.#etag = null;
      return null;
    }
  }
}

export const Feed = published ? PublishedFeed : ServersFeed;
