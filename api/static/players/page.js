// One player's results and figures, or the list of players.

import { subject } from "../lib/addresses.js";
import { h, panel } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { eventually, unless } from "../lib/server.js";
import { plural } from "../lib/words.js";
import { gameRow } from "../parts/game-row.js";
import { header, link, playerLink } from "../parts/header.js";
import { grid } from "../tournaments/standings.js";
import { figurePanels } from "./figures.js";

const page = (title, ...children) =>
  document.body.replaceChildren(
    header(title, h("nav", { class: "about" }, subject && link("/players", "All players"))),
    h("main", { class: "player-page" }, children),
  );

async function everyone(problem) {
  const names = (await eventually("/api/names")).players.sort((a, b) => a.localeCompare(b));
  const links = names.map((name) => playerLink(name, { class: "button" }));
  page(
    "Players",
    problem && h("p", { class: "problem" }, problem),
    panel("everyone", "Players", names.length ? h("nav", { class: "row" }, links) : hint("Nobody has played yet.")),
  );
}

function totals(player, tournaments) {
  const total = (label, figure) => h("div", {}, h("dt", {}, label), h("dd", {}, figure));
  const provisional = player.provisional_games;
  return panel(
    "totals",
    "In all",
    h(
      "dl",
      {},
      total("Games", player.games),
      total("Won", player.won),
      total("Tied", player.tied),
      total("Lost", player.lost),
      total("Points", player.text),
      total("Points a game", player.points_per_game?.toFixed(2) ?? "–"),
    ),
    provisional > 0 &&
      h("p", {}, h("span", { class: "tag doubt" }, `Includes ${plural(provisional, "provisional result")}`)),
    hint("Finished games with both sides named, without handicaps."),
    h(
      "nav",
      { class: "row" },
      tournaments.map(({ id, name }) => link(`/tournaments/${id}`, name, { class: "button quiet" })),
    ),
  );
}

function headToHead(rows) {
  const cells = (row) => [
    row.games,
    playerLink(row.name),
    [row.won, row.tied, row.lost].join("–"),
    `${row.text}–${row.against}`,
  ];
  return panel("standings", "Head to head", grid("", ["Games", "Against", "Won–tied–lost", "Points"], rows.map(cells)));
}

async function one(name) {
  const path = `/api/players/${encodeURIComponent(name)}`;
  const [player, tournaments] = await Promise.all([unless("not_found", path), eventually("/api/tournaments")]);
  if (!player) return everyone(`There is no player called ${name}. The name may have been corrected.`);
  const entered = tournaments.filter(({ id }) => player.tournaments.includes(id));
  page(
    player.name,
    h("div", { class: "stack" }, totals(player, entered), player.games > 0 && headToHead(player.head_to_head)),
    h("div", { class: "stack" }, figurePanels(player)),
    player.games > 0 && panel("games", "Results", h("ol", {}, player.results.map(gameRow))),
  );
}

await (subject ? one(subject) : everyone());
