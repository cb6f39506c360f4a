// How a game stands, in the one shape that the scoreboard and the mat take, from each of the server's three.
// This is where it is decided what is shown as sure, what as provisional, and what not at all.

import { OPENING } from "../mat/equipment.js";

const doubted = (doubts) => [...new Set(doubts.flatMap((doubt) => doubt.winks))];
const TYPED = "The result was typed in, so there are no winks to show";
const CLOSE_UP = "No score: the photo shows only part of the mat";

/** A close-up has a score while it asks about the winks that it doesn't show, and is whole once they are placed. */
export const countsEveryWink = ({ whole_mat: wholeMat, doubts }) =>
  wholeMat || doubts.some(({ kind }) => kind === "out_of_view");

function remarks(isProvisional, hasDoubts) {
  if (isProvisional) return { warning: "Provisional" };
  return hasDoubts ? { remark: "The doubts can’t change it" } : {};
}

/** Nobody tells winkeye of the shots at a table that is scored from a photo, so it can't know whose turn it is. */
export function knowsTheTurn({ view, last_shot: shot, last_event: last }) {
  return !["not_seen", "photo"].includes(view?.kind) || Boolean(shot) || ["pass", "turn"].includes(last?.type);
}

export function ofTable(state) {
  const { view, phase, position } = state;
  const typed = state.ending === "typed_result";
  const seen = view.kind !== "not_seen";
  const begun = phase !== "squidge_off" || view.kind !== "live";
  // One position can't vouch for a score after a pot-out, but the game's order of finishing can.
  const settled = phase === "over" && !state.provisional;
  const scoreInDoubt = !settled && !(state.finishing_order.length ? state.certain : state.score_certain);
  const score = view.has_score && begun && countsEveryWink(state) ? state.score : null;
  const noScore = !seen
    ? "No score yet"
    : !countsEveryWink(state)
      ? CLOSE_UP
      : begun
        ? "Scored once the pot-out ends"
        : "Not begun";
  const sofar = { last_seen: "When last seen", photo: "As in the photo" }[view.kind] ?? "If the game ended now";
  return {
    position: seen ? position : OPENING,
    shot: phase === "over" ? null : state.last_shot,
    doubted: doubted(state.doubts),
    veil: !seen ? "This table hasn’t been seen yet" : typed ? TYPED : null,
    players: state.players,
    toPlay: knowsTheTurn(state) ? state.to_play : null,
    tiddlies: seen && !typed ? state.tiddlies : null,
    ranges: state.tiddly_range,
    score,
    scoreInDoubt,
    caption: score ? (phase === "over" ? "Final score" : sofar) : noScore,
    ...(score && remarks(scoreInDoubt || (phase === "over" && state.provisional), state.provisional)),
    ...(score && view.kind === "last_seen" && { warning: "May be out of date" }),
  };
}

export function ofReading(reading, mat) {
  const score = countsEveryWink(reading) ? reading.score : null;
  return {
    position: reading,
    mat: mat ?? undefined,
    doubted: doubted(reading.doubts),
    tiddlies: reading.tiddlies,
    ranges: reading.tiddly_range,
    points: score && reading.points,
    score,
    scoreInDoubt: !reading.score_certain,
    caption: score ? "Score" : countsEveryWink(reading) ? "A pot-out: the order of finishing decides" : CLOSE_UP,
    ...(score && remarks(!reading.score_certain, reading.doubts.length)),
  };
}

export function ofStep(step, players) {
  const typed = step.type === "result";
  return {
    position: step.position,
    shot: step.shot,
    veil: typed ? TYPED : null,
    players,
    toPlay: step.to_play,
    tiddlies: typed ? null : step.tiddlies,
    countsInDoubt: step.provisional,
    score: step.score,
    scoreInDoubt: step.provisional,
    caption: !step.score
      ? "Scored once the pot-out ends"
      : step.phase === "over"
        ? "Final score"
        : "If the game had ended then",
    ...(step.score && remarks(step.provisional)),
  };
}
