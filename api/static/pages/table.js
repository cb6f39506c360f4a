// One table, for spectators and for the scorer.

import { published } from "../lib/addresses.js";
import { button, fill, h } from "../lib/dom.js";
import { Feed } from "../lib/feed.js";
import { keepsScoreAt } from "../lib/session.js";
import { sideName } from "../lib/words.js";
import { billing, standingsLink } from "../parts/billing.js";
import { Board } from "../parts/board.js";
import { header, link, numberInPath, playerLinks, saveGame } from "../parts/header.js";
import { History } from "../parts/history.js";
import { ofStep, ofTable } from "../parts/standing.js";
import { badge, staleAlarm, troubles } from "../parts/status.js";
import { Timeline } from "../parts/timeline.js";
import { clockFace, turnLine } from "../parts/turn.js";

const table = numberInPath();
const { scorersTools } = keepsScoreAt(table) ? await import("../scorer/tools.js") : {};

const board = new Board();
const history = new History(draw);
const timeline = new Timeline("Back to now", draw, () => board.mat.look(null));
const feed = new Feed(table, draw);
const scorer = scorersTools?.(feed, board, timeline, table, draw);

const status = h("div", { class: "about" });
const bill = h("div", { class: "billing" });
const alarms = h("div", { class: "alarms", role: "status" });
const [turn, clock, links] = [h("div", { "aria-live": "polite" }), h("div"), h("nav", { class: "row exports" })];
const main = h(
  "main",
  { class: "board", hidden: true },
  board.scores,
  h("div", { class: "play" }, h("section", { class: "state-of-play" }, turn, clock), board.stage, timeline.chart),
  h("aside", {}, scorer?.elements, board.realMat.element, board.piles, timeline.commentary, links),
);
document.body.replaceChildren(header(`Table ${table}`, status), alarms, bill, main);
document.body.toggleAttribute("data-scorer", keepsScoreAt(table));
setInterval(drawClock, 250);

function replayed() {
  return !scorer?.standing && timeline.step;
}

function draw() {
  const { state, staleSince } = feed;
  fill(alarms, staleAlarm(feed), state && !staleSince && troubles(state));
  if (!state) return;
  main.hidden = false;
  history.follow(state);
  timeline.show(history.steps);
  history.needPositions(Boolean(timeline.step));
  scorer?.follow(history.steps);
  const step = replayed();
  document.body.toggleAttribute("data-stale", Boolean(staleSince));
  document.body.toggleAttribute("data-replaying", Boolean(step));
  board.show(scorer?.standing ?? (step ? ofStep(step, state) : ofTable(state)));
  if (step) history.needPictures(state);
  const isBehind = state.mat_picture < state.last_shot?.event;
  board.realMat.show({
    game: state.game_id,
    mat: state.mat,
    hasAny: state.mat_picture !== null,
    event: step ? history.pictured.find((event) => event === step.event) : state.mat_picture,
    words: step ? "As it was then." : `The latest clear picture${isBehind ? ", from before the last shot" : ""}.`,
  });
  fill(
    status,
    state.match && h("span", { class: "match" }, state.match),
    step ? h("span", { class: "tag status doubt" }, "Replay") : badge(state, staleSince),
  );
  fill(bill, lastResult(state), billing(state), standingsLink(state));
  fill(turn, turnLine(step || state, state.players));
  fill(
    links,
    button("Save drawing", () => board.saveDrawing(), { class: "quiet" }),
    saveGame(state.game_id),
    !published && !state.camera && link(`/tables/${table}/timer`, "Timer", { class: "button quiet" }),
    !published && link(`/tables/${table}/overlay`, "Stream overlay", { class: "button quiet" }),
    playerLinks(state.players),
  );
  drawClock();
  scorer?.draw();
}

/** A camera goes on to the next game as soon as the winks are back in their corners. */
function lastResult({ last_game: game }) {
  if (!game) return null;
  const { id, players, result, provisional } = game;
  const words = [sideName("blue_red", players), result.text, sideName("green_yellow", players)].join(" ");
  return h("a", { class: "last-result", href: `/games/${id}` }, `Last game: ${words}${provisional ? " (provisional)" : ""}`);
}

function drawClock() {
  if (feed.state) fill(clock, clockFace(replayed() ? { ...replayed(), clock: null } : feed.state, feed.serverTime));
}
