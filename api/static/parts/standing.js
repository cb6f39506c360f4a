// How a game stands, in the one shape that the scoreboard and the mat take, from each of the server's three.
// This is where it is decided what is shown as sure, what as provisional, and what not at all.

import { OPENING } from "../mat/equipment.js";

const doubted = (doubts) => [...new Set(doubts.flatMap((doubt) => doubt.winks))];
const NO_RESULT = "No result yet";
const TYPED = "The result was typed in, so there are no winks to show";
const CLOSE_UP = "No score: the photo shows only part of the mat";

/** A close-up has a score while it asks about the winks that it doesn't show, and is whole once they are placed. */
export const countsEveryWink = ({ whole_mat: wholeMat, doubts }) =>
  wholeMat || doubts.some(({ kind }) => kind === "out_of_view");

export const showsPlay = ({ winks }) => winks.some(({ state }) => state !== "unplayed" && state !== "unseen");

function remarks(isProvisional, hasDoubts) {
  if (isProvisional) return { warning: "Provisional" };
  return hasDoubts ? { remark: "The doubts can’t change it" } : {};
}

/** Nobody tells winkeye of the shots at a table that is scored from a photo, so it can't know whose turn it is. */
export function knowsTheTurn({ view, last_shot: shot, last_step: last }) {
  return !["not_seen", "photo"].includes(view?.kind) || Boolean(shot) || ["pass", "turn"].includes(last?.type);
}

export function ofTable(state) {
  const { view, phase, position } = state;
  const typed = state.ending === "typed_result";
  const seen = view.kind !== "not_seen" && (phase !== "over" || showsPlay(position));
  const begun = phase !== "squidge_off" || view.kind !== "live";
  // One position can't vouch for a score after a pot-out, but the game's order of finishing can.
  const settled = phase === "over" && !state.provisional;
  const scoreInDoubt = !settled && !(state.finishing_order.length ? state.certain : state.score_certain);
  const score = phase === "over" ? state.result : view.has_score && begun && !state.void ? state.score : null;
  const [, noScore] = [
    [state.void, "Void"],
    [!countsEveryWink(state), CLOSE_UP],
    [phase === "over", NO_RESULT],
    [!seen, "No score yet"],
    [true, begun ? "Scored once the pot-out ends" : "Not begun"],
  ].find(([applies]) => applies);
  const sofar = { last_seen: "When last seen", photo: "As in the photo" }[view.kind] ?? "If the game ended now";
  return {
    position: seen ? position : OPENING,
    mat: state.mat,
    shot: phase === "over" ? null : state.last_shot,
    doubted: doubted(state.doubts),
    veil: seen ? null : typed ? TYPED : "This table hasn’t been seen yet",
    players: state.players,
    toPlay: knowsTheTurn(state) && !state.void ? state.to_play : null,
    tiddlies: seen && !typed ? state.tiddlies : null,
    ranges: state.tiddly_range,
    points: score && seen && !typed ? state.points : null,
    score,
    scoreInDoubt,
    caption: score ? (phase === "over" ? "Final score" : sofar) : noScore,
    ...(score && remarks(scoreInDoubt || (phase === "over" && state.provisional), state.provisional)),
    ...(score && typed && seen && { remark: "Typed in" }),
    ...(score && view.kind === "last_seen" && { warning: "May be out of date" }),
  };
}

export function ofReading(reading, mat) {
  const { result } = reading;
  const score = result ?? (countsEveryWink(reading) ? reading.score : null);
  const isSure = result ? reading.certain || !result.rests_on_position : reading.score_certain;
  return {
    position: reading,
    mat: mat ?? undefined,
    doubted: doubted(reading.doubts),
    tiddlies: reading.tiddlies,
    ranges: reading.tiddly_range,
    points: score && reading.points,
    score,
    scoreInDoubt: !isSure,
    caption: score ? "Score" : countsEveryWink(reading) ? "A pot-out: the order of finishing decides" : CLOSE_UP,
    ...(score && remarks(!isSure, reading.doubts.length)),
    ...(isSure && result?.rests_on_position && { remark: "The rest by tiddlies" }),
  };
}

/** A live game's positions are fetched only when they are wanted, so a step may be without one. */
export function ofStep(step, { players, mat, void: isVoid }) {
  const { position } = step;
  const [isOver, typed] = [step.phase === "over", step.type === "result"];
  const score = step.has_score ? step.score : null;
  const scoreInDoubt = step.provisional && !(score?.text.includes("*") ? step.certain : step.score_certain);
  const noScore = isOver
    ? isVoid
      ? "Void"
      : NO_RESULT
    : step.phase === "pot_out"
      ? "Scored once the pot-out ends"
      : "No score";
  const unseen = position && !showsPlay(position) && (typed ? TYPED : isOver && "The winks weren’t seen");
  const veil = position ? unseen : "Fetching this position. If this stays, check your Wi-Fi.";
  return {
    position: position ?? OPENING,
    mat,
    shot: position && step.shot,
    veil,
    players,
    toPlay: step.to_play,
    tiddlies: typed || veil ? null : step.tiddlies,
    ranges: step.provisional ? step.tiddly_range : null,
    points: score && !typed && !veil ? step.points : null,
    score,
    scoreInDoubt,
    caption: !score ? noScore : isOver ? "Final score" : "If it had ended then",
    ...(score && remarks(scoreInDoubt || (isOver && step.provisional), step.provisional)),
    ...(score && typed && !veil && { remark: "Typed in" }),
  };
}
