// A transparent scoreboard and mat, to lay over a video stream.

import { fill, h, set } from "../lib/dom.js";
import { Feed } from "../lib/feed.js";
import { MatView } from "../mat/view.js";
import { chip } from "../mat/wink.js";
import { directionIn } from "../parts/direction.js";
import { numberInPath } from "../parts/header.js";
import { starOf, textOf } from "../parts/notes.js";
import { scoreboard } from "../parts/scoreboard.js";
import { scorecard } from "../parts/scorecard.js";
import { ofTable } from "../parts/standing.js";
import { badge } from "../parts/status.js";
import { clockFace, turnLine } from "../parts/turn.js";

// A note takes a while to type, so it outlasts its shot.
const NOTE_LASTS_SHOTS = 3;

const { parts, corner, size, delayS, problems } = directionIn(location.search);
const mat = new MatView();
const [scores, turn, clock, status] = [h("div", { class: "scores" }), h("div"), h("div"), h("div")];
const [total, card, shot] = [h("p", { class: "match-line" }), h("div"), h("div", { class: "shot" })];
const bug = h(
  "div",
  { class: "bug" },
  parts.has("match") && [total, card],
  parts.has("score") && scores,
  parts.has("shot") && shot,
  parts.has("turn") && h("div", { class: "state-of-play" }, status, turn, clock),
);
const main = h("main", { hidden: true, "data-corner": corner }, bug, parts.has("mat") && mat.element);
let shown = null;
const feed = new Feed(numberInPath(), () => setTimeout(draw, 1000 * delayS, feed.state, feed.staleSince));
set(document.documentElement, { "--size": size });
fill(document.body, h("p", { class: "problem" }, problems.join(" ")), main);
setInterval(drawClock, 250);

function draw(state, staleSince) {
  if (!state) return;
  shown = state;
  const standing = ofTable(state);
  const isBetweenGames = state.phase === "over" || !(state.last_shot || state.clock.started);
  main.hidden = false;
  document.body.toggleAttribute("data-stale", Boolean(staleSince));
  fill(scores, scoreboard(standing));
  fill(total, state.match_line);
  fill(card, isBetweenGames && state.scorecard && scorecard(state.scorecard, { game: state.game_id }));
  fill(shot, state.last_shot && lastShot(state));
  fill(status, badge(state, staleSince));
  fill(turn, turnLine(state, state.players));
  mat.element.hidden = Boolean(standing.veil);
  mat.show(standing);
  drawClock();
}

function lastShot({ last_shot: { number, event, colour, commentary }, last_note: note }) {
  const isRecent = note && (note.event >= event || (note.shot && number - note.shot < NOTE_LASTS_SHOTS));
  const isOwn = note?.event === event;
  return [
    h("p", {}, chip(colour), ` Shot ${number}: ${commentary}`, isOwn && starOf(note)),
    isRecent && note.text && h("p", {}, !isOwn && note.shot && [`Shot ${note.shot}`, starOf(note), ": "], textOf(note)),
  ];
}

function drawClock() {
  if (shown) fill(clock, clockFace(shown, feed.serverTime - delayS));
}
