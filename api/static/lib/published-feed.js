// Tables' states on a published site, which are files that are asked for again and again.

import { get } from "./server.js";

const [WATCHED_EVERY_MS, OTHERWISE_EVERY_MS] = [2000, 20_000];
// A watched site is stamped three times a minute, but some hosts take it up only ten times an hour.
const [BEHIND_AFTER_S, STALE_AFTER_S] = [60, 540];
// A host that has been seen to be slower still is allowed twice what it took, within reason.
const MOST_STALE_AFTER_S = 1800;

export class PublishedFeed {
  states = new Map();
  staleSince = null;
  /** When the states are from, if that is a while ago though the site hasn't stopped. */
  asOf = null;
  isMissing = false;

  #table;
  #onchange;
  #heardAt = new Date();
  #age = 0;
  #staleAfter = STALE_AFTER_S;

  constructor(table, onchange) {
    [this.#table, this.#onchange] = [table, onchange];
    document.addEventListener("visibilitychange", () => document.hidden || this.#poll());
    this.#keepUp();
  }

  get state() {
    return this.states.get(this.#table);
  }

  /** Clocks stop when the site does. */
  get serverTime() {
    return (this.staleSince ?? Date.now()) / 1000;
  }

  get #watchedAt() {
    return [...this.states.values()][0]?.watched_at_s;
  }

  async #keepUp() {
    if (!document.hidden || !this.states.size) await this.#poll();
    setTimeout(() => this.#keepUp(), this.#watchedAt === null ? OTHERWISE_EVERY_MS : WATCHED_EVERY_MS);
  }

  async #poll() {
    try {
      const states = [await get(this.#table === null ? "/api/tables" : `/api/tables/${this.#table}`)].flat();
      const before = this.#watchedAt;
      [this.states, this.#heardAt] = [new Map(states.map((state) => [state.table, state])), new Date()];
      if (this.#watchedAt > before)
        this.#staleAfter = Math.min(MOST_STALE_AFTER_S, Math.max(STALE_AFTER_S, 2 * this.#age));
      this.#age = this.#watchedAt ? Date.now() / 1000 - this.#watchedAt : 0;
      this.asOf = this.#age > BEHIND_AFTER_S ? new Date(this.#watchedAt * 1000) : null;
      [this.staleSince, this.isMissing] = [this.#age > this.#staleAfter ? this.asOf : null, false];
    } catch (error) {
      this.isMissing = error.code === "not_found" && this.#table !== null;
      this.staleSince = this.#heardAt;
    }
    this.#onchange();
  }
}
