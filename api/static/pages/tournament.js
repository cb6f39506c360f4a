// One tournament: a player's next game, the standings, the draw, and the organiser's buttons.

import { button, fill, h, panel } from "../lib/dom.js";
import { hint, menu } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { eventually, get } from "../lib/server.js";
import { session } from "../lib/session.js";
import { singly } from "../lib/taps.js";
import { header, link, numberInPath } from "../parts/header.js";
import { scorecard } from "../parts/scorecard.js";
import { drawByRound, nextGame } from "../tournaments/draw.js";
import { closeOrOpen, enterLate, nextStage, withdraw } from "../tournaments/field-forms.js";
import { manageFixture } from "../tournaments/fixture-forms.js";
import { choices, correctName, setHandicaps } from "../tournaments/player-forms.js";
import { crossTable, entrantStandings, verdict } from "../tournaments/standings.js";

const EVERY_MS = 3000;
// More columns than this need the page on its side.
const MOST_UPRIGHT = 16;
const PLAYER = "winkeye-player";

const address = `/api/tournaments/${numberInPath()}`;
let tournament = await eventually(address);
let live = null;
let [player, asked, answered] = [session.scorer ? "" : localStorage.getItem(PLAYER), 0, 0];

const [trouble, problem] = [h("p", { class: "problem", role: "status" }), new Problem()];
const [finder, next, standings] = [h("div"), h("div", { class: "stack" }), h("div", { class: "stack" })];
const [cross, rounds, tools] = [h("div", { class: "wide" }), h("div", { class: "rounds" }), h("div", { class: "row" })];
const crossPanel = panel("cross-table", "Cross-table", cross);
const card = h("div");
const cardPanel = panel("in-match", "Scorecard", card);
const quiet = { class: "button quiet" };
document.body.replaceChildren(
  header(tournament.name),
  h("div", { class: "alarms" }, trouble, problem.element),
  h(
    "main",
    { class: "tournament" },
    h(
      "div",
      { class: "beside" },
      cardPanel,
      panel("finder", "Your next game", finder, next),
      session.scorer && panel("organiser", "Organiser", tools),
      panel("standings", "Standings", standings),
      h(
        "nav",
        { class: "row" },
        button("Print", () => print(), quiet),
        link(`${address}/results.xlsx`, "Save for Excel", quiet),
        link(`${address}/standings.csv`, "Save standings", quiet),
        link(`${address}/draw.csv`, "Save draw", quiet),
        link("/tournaments", "All tournaments", quiet),
      ),
    ),
    panel("draw", "Draw", hint("The side named first has blue and red. T1 is table 1."), rounds),
    crossPanel,
  ),
);
draw();
if (tournament.scorecard) reload();
setInterval(() => document.hidden || reload(), EVERY_MS);

async function reload() {
  const mine = ++asked;
  try {
    const latest = await get(address);
    const playing = latest.scorecard?.games.find(({ status, table }) => status === "playing" && table);
    const state = playing && (await get(`/api/tables/${playing.table}`).catch(() => null));
    if (mine < answered) return;
    [tournament, live, answered] = [latest, state?.scorecard?.tournament === latest.id ? state : null, mine];
    fill(trouble);
    draw();
  } catch (error) {
    fill(trouble, `This may be out of date. ${error.message}`);
  }
}

function choose({ target }) {
  localStorage.setItem(PLAYER, (player = target.value));
  draw();
}

function manage(id) {
  const fixture = tournament.fixtures.find((each) => each.id === id);
  singly(() => problem.attempt(() => manageFixture(tournament, fixture, reload)));
}

function draw() {
  const { format, closed, entrants } = tournament;
  const chosen = entrants.flat().includes(player) ? player : "";
  const options = [["", "Everyone"], ...choices(entrants.flat())];
  fill(finder, menu("Show the games of", { onchange: choose, "data-key": "player" }, options, chosen));
  fill(next, chosen && nextGame(tournament, chosen));
  const stages = tournament.next_stages.map(({ id, name }) => link(`/tournaments/${id}`, `Next stage: ${name}`));
  fill(standings, verdict(tournament), entrantStandings(tournament), stages);
  cardPanel.hidden = !tournament.scorecard;
  fill(card, tournament.scorecard && scorecard((live ?? tournament).scorecard, { isNowInDoubt: !live?.score_certain }));
  fill(cross, crossTable(tournament));
  crossPanel.hidden = format === "match";
  crossPanel.toggleAttribute("data-sideways", entrants.length > MOST_UPRIGHT);
  fill(rounds, drawByRound(tournament, chosen, session.scorer && manage));
  const opens = (label, form) => button(label, () => form(tournament, reload));
  fill(
    tools,
    opens("Correct a name", (now) => correctName(now.entrants.flat(), reload)),
    opens("Set handicaps", (now) => setHandicaps(now.name, now.entrants.flat(), now.handicaps, reload)),
    (format !== "match" || tournament.withdrawn.length > 0) && opens("Late entry", enterLate),
    opens("Withdrawal", withdraw),
    format !== "match" && opens("Next stage", nextStage),
    opens(closed ? "Open again" : "Close", closeOrOpen),
    link("/links", "Tables’ QR codes"),
  );
}
