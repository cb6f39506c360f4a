// Whose turn it is, what is at stake in it, and the clock or the round.

import { h } from "../lib/dom.js";
import { capital, listed, minutes, plural } from "../lib/words.js";
import { chip } from "../mat/wink.js";
import { knowsTheTurn } from "./standing.js";

const ENDINGS = {
  rounds: "Game over after five rounds",
  pot_out: "Game over by a pot-out",
  mat_cleared: "Game over: the mat was cleared",
  no_playable_wink: "Game over: no wink can be played",
};

export function secondsLeft({ clock }, serverTime) {
  return clock.remaining_s - (clock.running ? Math.max(0, serverTime - clock.at_server_time_s) : 0);
}

/** For a table's state, or for a step of a history, which has fewer fields. */
export function turnLine(state, players) {
  const { phase } = state;
  if (state.void && phase !== "over") return h("div", { class: "turn" }, h("strong", {}, "This game is void"));
  const colour = knowsTheTurn(state) ? state.to_play : null;
  const words =
    phase === "over" ? (ENDINGS[state.ending] ?? "Game over") : colour ? `${capital(colour)} to play` : waiting(state);
  return h(
    "div",
    { class: "turn" },
    h("strong", {}, colour && chip(colour), words),
    players[colour] && h("span", { class: "player" }, players[colour]),
    stakes(state).map((stake) => h("span", { class: "tag stake" }, stake)),
  );
}

export function clockFace(state, serverTime) {
  const { phase, round, clock } = state;
  if (state.void) return null;
  if (phase === "pot_out") return face("Pot-out");
  if (phase === "rounds") return round ? face(`Round ${round}`, "of 5") : face("Time is up", "round 0", true);
  if (phase !== "timed" || !clock) return null;
  const left = secondsLeft(state, serverTime);
  return face(
    minutes(left),
    clock.paused ? "paused" : clock.started ? "left" : "not started",
    clock.paused || left < 60,
  );
}

/** The clock as it stood at a step of a history. */
export const clockThen = (step) => clockFace({ ...step, clock: { remaining_s: step.remaining_s, started: true } });

const face = (big, small, urgent) =>
  h(
    "div",
    { class: "clock", role: "timer", "data-urgent": urgent },
    h("strong", {}, big),
    small && h("small", {}, ` ${small}`),
  );

function waiting({ view, first }) {
  if (first) return `${capital(first)} won the squidge-off`;
  return view?.kind === "live" ? "Squidge-off" : "No game under way";
}

function stakes(state) {
  const { threats_in_play: threats = [], losing_a_shot: losing = [], finishing_order: order = [] } = state;
  return [
    state.shots_left > 1 && `${state.shots_left} shots`,
    state.squopped_up && `${capital(state.squopped_up.replace("_", " and "))} are squopped up`,
    state.nominating && "Plays a colour of its choice",
    state.must_free ? "Must free a wink" : state.free_turns > 0 && `${plural(state.free_turns, "free turn")} left`,
    state.must_desquop && "Move squopping winks clear",
    threats.length > 0 && `Pot-out threat: ${listed(threats)}`,
    losing.length > 0 && `Misses a shot: ${listed(losing)}`,
    order.length > 0 && `Potted out: ${order.map(listed).join(", then ")}`,
  ].filter(Boolean);
}
