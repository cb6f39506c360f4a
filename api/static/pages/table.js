// One table, for spectators and for the scorer.

import { address, published } from "../lib/addresses.js";
import { fill, h } from "../lib/dom.js";
import { Feed } from "../lib/feed.js";
import { keepsScoreAt } from "../lib/session.js";
import { sideName } from "../lib/words.js";
import { billing, standingsLink } from "../parts/billing.js";
import { Board } from "../parts/board.js";
import { saveDiagram } from "../parts/diagram.js";
import { guideButton } from "../parts/guide.js";
import { header, link, numberInPath, playerLinks, saveGame } from "../parts/header.js";
import { History } from "../parts/history.js";
import { scorecard } from "../parts/scorecard.js";
import { ofStep, ofTable } from "../parts/standing.js";
import { badge, staleAlarm, troubles } from "../parts/status.js";
import { Timeline } from "../parts/timeline.js";
import { clockFace, clockThen, turnLine } from "../parts/turn.js";

const table = numberInPath();
const { scorersTools } = keepsScoreAt(table) ? await import("../scorer/tools.js") : {};

const board = new Board();
const history = new History(draw);
const timeline = new Timeline({
  lastLabel: "Back to now",
  fragment: (event) => `game-${feed.state.game_id}-event-${event}`,
  reload: () => feed.refresh(),
  onchange: draw,
  onreturn: () => board.mat.look(null),
});
const feed = new Feed(table, draw);
const scorer = scorersTools?.(feed, board, timeline, table, draw);

const status = h("div", { class: "about" });
const bill = h("div", { class: "billing" });
const match = h("section", { class: "panel in-match", "aria-label": "The match" });
const alarms = h("div", { class: "alarms", role: "status" });
const [turn, clock, links] = [h("div", { "aria-live": "polite" }), h("div"), h("nav", { class: "row exports" })];
const main = h(
  "main",
  { class: "board watched", hidden: true },
  board.scores,
  h("div", { class: "play" }, h("section", { class: "state-of-play" }, turn, clock), board.stage, timeline.bar, timeline.chart),
  bill,
  h("aside", {}, scorer?.elements, guideButton(), board.realMat.element, match, timeline.turningPoints, board.piles, timeline.commentary, links),
);
document.body.replaceChildren(header(`Table ${table}`, status), alarms, main);
document.body.toggleAttribute("data-scorer", keepsScoreAt(table));
setInterval(drawClock, 250);
let isLinkFollowed = false;
addEventListener("hashchange", toLinkedShot);

/** The table may have gone on to another game since the link was made. */
function toLinkedShot() {
  const [, game, event] = location.hash.match(/^#game-(\d+)-event-(\d+)$/)?.map(Number) ?? [];
  isLinkFollowed = game !== feed.state?.game_id || history.steps.length > 0;
  if (game && game !== feed.state?.game_id) location.replace(address(`/games/${game}#event-${event}`));
  else timeline.goTo(event);
}

function replayed() {
  return !scorer?.standing && timeline.step;
}

function draw() {
  const { state, staleSince } = feed;
  fill(alarms, staleAlarm(feed), state && !staleSince && troubles(state));
  if (!state) return;
  main.hidden = false;
  history.follow(state);
  timeline.show(state.game_id, history.steps);
  if (!isLinkFollowed) toLinkedShot();
  history.needPositions(Boolean(timeline.step));
  scorer?.follow(history.steps);
  const step = replayed();
  document.body.toggleAttribute("data-stale", Boolean(staleSince));
  document.body.toggleAttribute("data-replaying", Boolean(step));
  board.show(scorer?.standing ?? (step ? ofStep(step, state) : ofTable(state)));
  timeline.offer(board.standing);
  match.hidden = !state.scorecard;
  const isNowInDoubt = ofTable(state).scoreInDoubt;
  fill(match, state.scorecard && scorecard(state.scorecard, { game: state.game_id, isNowInDoubt }));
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
    saveDiagram(board, () => timeline.moment),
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
  if (feed.state) fill(clock, replayed() ? clockThen(replayed()) : clockFace(feed.state, feed.serverTime));
}
