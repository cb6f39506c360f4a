// A tournament's standings, cross-table and winner.

import { h } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { listed, plural, teamName } from "../lib/words.js";
import { playerLink } from "../parts/header.js";

export const gridRow = (tag, ...texts) =>
  h(
    "tr",
    {},
    texts.map((text) => h(tag, {}, text)),
  );

export const grid = (name, titles, rows) =>
  h(
    "table",
    { class: name },
    h("thead", {}, gridRow("th", ...titles)),
    h(
      "tbody",
      {},
      rows.map((cells) => gridRow("td", ...cells)),
    ),
  );

export const unhandicapped = ({ without_handicap: names }) =>
  names.length > 0 && hint(`No handicap is set for ${listed(names)}, so their games are scored level.`);

/** The winner or a match's total, and what qualifies the figures. */
export function verdict(tournament) {
  const { winner, match_line: total, provisional_games: provisional, finished, closed, standings } = tournament;
  const first = standings.filter(({ place, withdrawn }) => place === 1 && !withdrawn);
  const isTied = finished && !closed && !provisional && first.length > 1;
  const words =
    total ??
    (winner
      ? `Winner: ${teamName(winner)}`
      : isTied && `Tied for first: ${listed(first.map(({ players }) => teamName(players)))}`);
  return [
    words && h("p", { class: "verdict" }, words),
    provisional > 0 &&
      h("p", {}, h("span", { class: "tag doubt" }, `Includes ${plural(provisional, "provisional result")}`)),
    Object.keys(tournament.handicaps).length > 0 && hint("With handicaps"),
    unhandicapped(tournament),
  ];
}

const entrantName = ({ players, withdrawn }) => [
  players.map((name, n) => [n > 0 && " & ", playerLink(name)]),
  withdrawn && " (withdrawn)",
];

export const entrantStandings = ({ standings }) =>
  grid(
    "entrants",
    ["", "Entrant", "Games", "PPG", "Points"],
    standings.map((row) => [row.place, entrantName(row), row.games, row.points_per_game?.toFixed(2), row.text]),
  );

/** Columns are numbered as the rows are, since names wouldn't fit. */
export const crossTable = ({ standings, format }) => [
  grid(
    "cross",
    ["", "Points against", ...standings.map((_, n) => n + 1), "Total"],
    standings.map((row, n) => [
      n + 1,
      entrantName(row),
      ...row.against.map((games, column) => (column === n ? "·" : games.map((points) => h("div", {}, points)))),
      row.text,
    ]),
  ),
  format === "individual_pairs" && hint("Each game is under both opponents, so a row adds up to twice the total."),
];
