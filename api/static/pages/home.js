// Every table at a glance, with the standings and past games.

import { published } from "../lib/addresses.js";
import { fill, h, set } from "../lib/dom.js";
import { Feed } from "../lib/feed.js";
import { hint } from "../lib/forms.js";
import { isLocal, session } from "../lib/session.js";
import { header, link } from "../parts/header.js";
import { Results } from "../tournaments/results.js";
import { staleAlarm } from "../parts/status.js";
import { TableCard } from "../parts/table-card.js";

// A past game can be corrected without any table changing.
const RESULTS_EVERY_MS = 10_000;

const cards = new Map();
const results = new Results();
const [alarms, tables] = [h("div", { class: "alarms", role: "status" }), h("div", { class: "tables" })];
const feed = new Feed(null, draw);
let resultsRestOn = null;

const invitation = () =>
  h(
    "section",
    { class: "panel invitation" },
    h("img", { src: "/api/qr.svg", alt: "QR code of this page" }),
    h(
      "div",
      {},
      h("h3", {}, "Follow on your phone"),
      h("p", {}, session.url.replace("http://", "")),
      isLocal && session.demo?.desk_port !== null && hint("Phones can join once “Let phones join” is on at the desk."),
    ),
  );
document.body.replaceChildren(
  header(
    published ? "Results" : "All tables",
    h(
      "nav",
      { class: "about" },
      session.scorer && h("span", { class: "tag plain" }, "Scorer"),
      link("#standings", "Standings", { class: "button to-standings" }),
      link("/tournaments", "Tournaments"),
      link("/players", "Players"),
      !published && link("/score", "Score a photo"),
      session.scorer && session.desk && link("/desk", "Desk"),
    ),
  ),
  alarms,
  h("main", { class: "hall" }, tables, h("aside", {}, results.standings, !published && invitation()), results.games),
);
setInterval(drawClocks, 250);
setInterval(() => document.hidden || results.refresh(), RESULTS_EVERY_MS);

/** A site that is kept after the day is about its results. */
function isWorthShowing(state) {
  return !published || state.watched_at_s !== null || (state.event_count > 0 && state.phase !== "over" && !state.void);
}

function draw() {
  const states = [...feed.states.values()].filter(isWorthShowing).sort((a, b) => a.table - b.table);
  fill(alarms, staleAlarm(feed));
  document.body.toggleAttribute("data-stale", Boolean(feed.staleSince));
  if (states.length !== cards.size || states.some(({ table }) => !cards.has(table))) {
    for (const table of cards.keys()) if (!states.some((state) => state.table === table)) cards.delete(table);
    for (const { table } of states) cards.set(table, cards.get(table) ?? new TableCard(table));
    tables.replaceChildren(...states.map(({ table }) => cards.get(table).element));
    const columns = states.length <= 3 ? states.length : Math.ceil(states.length / 2);
    set(tables, { "--columns": Math.min(4, columns), "data-crowded": states.length > 4 });
  }
  states.forEach((state) => cards.get(state.table).show(state, feed.staleSince));
  drawClocks();

  const outcome = (state) => [
    state.game_id,
    state.players,
    state.match,
    state.void,
    state.fixture,
    state.next_fixture,
    state.event_count > 0,
    state.phase === "over" && state.event_count,
  ];
  const restOn = JSON.stringify([states.map(outcome), Boolean(feed.staleSince)]);
  results.onTables = states.map(({ match }) => match);
  if (restOn !== resultsRestOn) results.refresh();
  resultsRestOn = restOn;
}

function drawClocks() {
  for (const [table, card] of cards) card.showClock(feed.states.get(table), feed.serverTime);
}
