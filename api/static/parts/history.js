// A live game's steps. The next step is made from the state that brought it, so a shot costs a viewer no request.

import { get } from "../lib/server.js";
import { picturedEvents } from "./real-mat.js";

/** A correction to one of these plays the game through again. */
const headingOf = (state) => [state.mode, state.first, state.void].join();

export class History {
  steps = [];
  /** The events with a picture of the real mat. */
  pictured = [];
  #picturedAsOf = null;
  #known = null;
  #latest = null;
  #fetching = false;
  #withPositions = false;
  #onchange;

  constructor(onchange) {
    this.#onchange = onchange;
  }

  follow(state) {
    const known = this.#known;
    this.#latest = state;
    if (known?.game_id !== state.game_id) this.steps = [];
    else if (headingOf(known) !== headingOf(state)) return this.#fetch();
    else if (known.event_count === state.event_count) return;
    else if (
      !this.#fetching &&
      state.event_count === known.event_count + 1 &&
      state.last_step?.event === known.event_count
    ) {
      const shot = state.last_shot?.event === state.last_step.event ? state.last_shot : null;
      this.steps = [...this.steps, { ...state, ...state.last_step, shot, has_score: state.view.has_score }];
      this.#known = state;
      return;
    }
    this.#fetch();
  }

  /** Positions are most of a history's size, so they wait until somebody replays the game. */
  needPositions(needed) {
    this.#withPositions = needed;
    if (needed && this.steps.some((step) => !step.position)) this.#fetch();
  }

  /** The state names only the newest. */
  async needPictures({ game_id: game, mat_picture: newest }) {
    if (newest === null || this.#picturedAsOf === `${game} ${newest}`) return;
    if (!this.#picturedAsOf?.startsWith(`${game} `)) this.pictured = [];
    this.#picturedAsOf = `${game} ${newest}`;
    try {
      this.pictured = await picturedEvents(game);
      this.#onchange();
    } catch {
      this.#picturedAsOf = null;
    }
  }

  async #fetch() {
    if (this.#fetching) return;
    this.#fetching = true;
    const state = this.#latest;
    try {
      const { steps, event_count: count } = await get(
        `/api/games/${state.game_id}/history?positions=${this.#withPositions}`,
      );
      if (count < state.event_count) throw new Error("A web host has one published file before another.");
      // The reply may be ahead of the state, whose own next step would then be added twice.
      this.steps = steps.filter((step) => step.event < state.event_count);
      this.#known = state;
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 3000));
    }
    this.#fetching = false;
    this.follow(this.#latest);
    this.#onchange();
  }
}
