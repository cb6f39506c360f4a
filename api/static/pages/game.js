// A stored game: its replay, its exports, and the scorer's corrections to it.

import { button, fill, h, panel } from "../lib/dom.js";
import { Problem } from "../lib/problem.js";
import { get } from "../lib/server.js";
import { session } from "../lib/session.js";
import { singly } from "../lib/taps.js";
import { tableName, when } from "../lib/words.js";
import { OPENING } from "../mat/equipment.js";
import { Board } from "../parts/board.js";
import { saveDiagram } from "../parts/diagram.js";
import { guideButton } from "../parts/guide.js";
import { header, link, numberInPath, playerLinks, saveGame } from "../parts/header.js";
import { MatchPanel } from "../parts/match.js";
import { picturedEvents } from "../parts/real-mat.js";
import { ofStep } from "../parts/standing.js";
import { finalWords } from "../parts/status.js";
import { Timeline, isAStep } from "../parts/timeline.js";
import { clockThen, turnLine } from "../parts/turn.js";
import { confirmResult, correctResult, rename, setVoid, voidGame } from "../scorer/record-forms.js";

const [IN_PLAY_EVERY_MS, OVER_EVERY_MS] = [2000, 20_000];

const id = numberInPath();
const [board, match, problem] = [new Board(), new MatchPanel(), new Problem()];
const timeline = new Timeline({
  lastLabel: "To the end",
  fragment: (event) => `event-${event}`,
  reload,
  onchange: draw,
  onreturn: () => board.mat.look(null),
});
const [trouble, damage] = [h("p", { class: "problem", role: "status" }), h("p", { class: "problem" })];
const [about, line] = [h("div", { class: "about" }), h("section", { class: "state-of-play" })];
const corrections = h("div", { class: "row" });
const links = h("nav", { class: "row exports" });
const { PastShot } = session.scorer ? await import("../scorer/past-shot.js") : {};
const past = PastShot && new PastShot(board, draw, reload);
let game, steps, mat, pictured, lastEvent;

const main = h(
  "main",
  { class: "board watched", hidden: true },
  board.scores,
  h("div", { class: "play" }, line, board.stage, timeline.bar, timeline.chart),
  h(
    "aside",
    {},
    past?.place,
    session.scorer && panel("controls", "Scorer", corrections),
    guideButton(),
    board.realMat.element,
    match.element,
    timeline.turningPoints,
    board.piles,
    timeline.commentary,
    links,
  ),
);
document.body.replaceChildren(
  header(`Game ${id}`, about),
  h("div", { class: "alarms" }, trouble, damage, problem.element),
  main,
);
addEventListener("hashchange", toLinkedShot);
keepUp();

function toLinkedShot() {
  timeline.goTo(Number(location.hash.match(/^#event-(\d+)$/)?.[1]));
}

/** A game in play goes on, and any game may be corrected. The server sends it again only if it has changed. */
async function keepUp() {
  if (!document.hidden || !game) await reload();
  setTimeout(keepUp, game?.over && !trouble.hasChildNodes() ? OVER_EVERY_MS : IN_PLAY_EVERY_MS);
}

async function reload() {
  try {
    const [history, events] = await Promise.all([get(`/api/games/${id}/history?positions=true`), picturedEvents(id)]);
    const isFirst = !game;
    fill(trouble);
    pictured = events;
    if (isFirst || history.game.revision > game.revision) {
      ({ game, steps, mat, last_event: lastEvent } = history);
      fill(damage, history.damage);
      timeline.show(id, steps);
    }
    if (isFirst) toLinkedShot();
    draw();
    await match.follow(game);
    fill(document.querySelector("h1"), match.title ?? `Game ${id}`);
  } catch (error) {
    fill(trouble, error.code === "offline" ? "The server isn’t answering. Trying again." : error.message);
  }
}

const change = (work) => () => singly(() => problem.attempt(() => work().finally(reload)));

function draw() {
  const step = timeline.step ?? steps.at(-1);
  const [kind, words] = timeline.step
    ? ["doubt", "Replay"]
    : game.over || game.void
      ? finalWords(game)
      : ["plain", "Not finished"];
  const nothing = {
    position: OPENING,
    players: game.players,
    veil: "Nothing has happened in this game",
    caption: "No score yet",
  };
  main.hidden = false;
  const lines = steps.filter(isAStep);
  past?.follow({ ...game, mat, steps: lines, last_event: lastEvent }, timeline.step ?? lines.at(-1));
  board.show(past?.correction.standing ?? (step ? ofStep(step, { ...game, mat }) : nothing));
  timeline.offer(board.standing);
  past?.draw();
  const stood = pictured.filter((event) => steps.some((each) => each.event === event));
  board.realMat.show({
    game: id,
    mat,
    hasAny: stood.length > 0,
    event: timeline.step ? stood.find((event) => event === step.event) : stood.at(-1),
    words: timeline.step ? "As it was then." : "The last clear picture.",
  });
  fill(
    links,
    saveDiagram(board, () => timeline.moment),
    saveGame(id),
    playerLinks(game.players),
  );
  fill(line, step && [turnLine(step, game.players), clockThen(step)]);
  fill(
    about,
    h("span", { class: "match" }, [game.match, tableName(game.table), when(game.created)].filter(Boolean).join(" · ")),
    h("span", { class: `tag status ${kind}` }, words),
  );
  fill(
    corrections,
    button("Names", () => rename(game, reload)),
    button("Correct the result", () => correctResult(game, reload)),
    game.provisional &&
      button(
        "Confirm the result",
        change(() => confirmResult(game)),
        { class: "primary" },
      ),
    game.void
      ? button(
          "Restore the game",
          change(() => setVoid(game, false)),
          { class: "primary" },
        )
      : button("Void", () => voidGame(game, reload)),
    timeline.step?.has_picture && link(`/api/games/${id}/pictures/${timeline.step.event}`, "This shot’s picture"),
  );
}
