// Tables' states on a published site, which are files that are asked for again and again.

import { get } from "./server.js";

const [WATCHED_EVERY_MS, OTHERWISE_EVERY_MS] = [2000, 20_000];
// A watched site is stamped three times a minute, and its host may take a while to get each file.
const STALE_AFTER_S = 120;

export class PublishedFeed {
  states = new Map();
  staleSince = null;

  #table;
  #onchange;
  #heardAt = new Date();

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
      [this.states, this.#heardAt] = [new Map(states.map((state) => [state.table, state])), new Date()];
      const hasStopped = this.#watchedAt && Date.now() / 1000 - this.#watchedAt > STALE_AFTER_S;
      this.staleSince = hasStopped ? new Date(this.#watchedAt * 1000) : null;
    } catch {
      this.staleSince = this.#heardAt;
    }
    this.#onchange();
  }
}
