// A live game's steps. The next step is made from the state that brought it, so a shot costs a viewer no request.

import { get } from "../lib/server.js";
import { picturedEvents } from "./real-mat.js";

/** A new note or a correction to the heading may change any step. Each raises the revision, and adds no event. */
const headingOf = (state) => [state.revision - state.event_count, state.first].join();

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
      const rest = { shot, has_score: state.view.has_score, remaining_s: state.clock.remaining_s };
      this.steps = [...this.steps, { ...state, ...state.last_step, ...rest }];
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
      const { steps, game } = await get(
        `/api/games/${state.game_id}/history?positions=${this.#withPositions}`,
      );
      if (game.revision < state.revision) throw new Error("A web host has one published file before another.");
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
