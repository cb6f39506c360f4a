// The standings and the list of games, for one match or for all.

import { address, published } from "../lib/addresses.js";
import { button, fill, h, panel, set } from "../lib/dom.js";
import { hint, menu, tick } from "../lib/forms.js";
import { get } from "../lib/server.js";
import { session } from "../lib/session.js";
import { plural } from "../lib/words.js";
import { correctName, setHandicaps } from "./player-forms.js";
import { entrantStandings, gridRow, unhandicapped, verdict } from "./standings.js";
import { gameRow } from "../parts/game-row.js";
import { link, playerLink } from "../parts/header.js";
import { turnPages } from "../parts/paging.js";

const GAMES_A_PAGE = 20;

export class Results {
  #filters = h("div", { class: "stack" });
  #table = h("div", { class: "stack" });
  #list = h("div", { class: "stack" });
  #trouble = h("p", { class: "problem", role: "status" });
  #offset = 0;
  #asked = 0;
  #shown = null;
  /** The match of each table's present game. */
  onTables = [];
  standings = set(panel("standings", "Standings", this.#trouble, this.#table, this.#filters), { id: "standings" });
  games = panel("games", "Games", this.#list);

  constructor() {
    turnPages(this.#table);
  }

  /** The match and the handicaps are chosen in the page's address, so that a projector keeps them. */
  get #choice() {
    return new URLSearchParams(location.search);
  }

  /** Unless a choice has been made, it is the tournament that is being played. */
  #matchAmong(tournaments) {
    if (this.#choice.has("match") || this.#choice.has("all")) return this.#choice.get("match");
    return tournaments.find(({ name, closed, finished }) => !closed && (!finished || this.onTables.includes(name)))
      ?.name;
  }

  async refresh() {
    const asked = ++this.#asked;
    try {
      const tournaments = await get("/api/tournaments");
      const match = this.#matchAmong(tournaments);
      const [query, id] = [matchQuery(match), tournaments.find(({ name }) => name === match)?.id];
      const [standings, games, names] = await Promise.all([
        get(id ? `/api/tournaments/${id}` : `/api/standings?${query}&handicapped=${this.#choice.has("handicapped")}`),
        get(`/api/games?${query}&limit=${GAMES_A_PAGE}&offset=${this.#offset}`),
        get("/api/names"),
      ]);
      if (asked !== this.#asked) return;
      const entered = games.games.flatMap(({ players }) => Object.values(players));
      this.#shown = { ...standings, match, entered, everyone: names.players };
      fill(this.#trouble);
      fill(this.#table, id ? tournamentTable(standings) : standingsTable(standings));
      fill(
        this.#filters,
        this.#chooser(match, [...tournaments.map(({ name }) => name), ...names.matches]),
        id ? link(`/tournaments/${id}`, "The draw") : this.#tools(),
      );
      fill(this.#list, this.#gameList(games, query, standings));
    } catch (error) {
      if (asked === this.#asked) fill(this.#trouble, `These may be out of date. ${error.message}`);
    }
  }

  #choose(name, value) {
    const choice = this.#choice;
    if (value) choice.set(name, value);
    else choice.delete(name);
    if (name === "match" && value) choice.delete("all");
    else if (name === "match") choice.set("all", "yes");
    history.replaceState(null, "", address(`/?${choice}`.replace(/\?$/, "")));
    this.#turnTo(0);
  }

  #turnTo(offset) {
    this.#offset = offset;
    this.refresh();
  }

  #chooser(match, matches) {
    const options = [
      ["", "All games"],
      ...[...new Set([...matches, match])].filter(Boolean).map((name) => [name, name]),
    ];
    const onchange = (event) => this.#choose("match", event.target.value);
    return options.length > 1 && menu("Match or tournament", { onchange, "data-key": "match" }, options, match);
  }

  #tools() {
    const { handicaps, handicapped, everyone } = this.#shown;
    return h(
      "div",
      { class: "row" },
      (handicapped || Object.keys(handicaps).length > 0) &&
        tick("With handicaps", {
          checked: handicapped,
          "data-key": "handicapped",
          onchange: (event) => this.#choose("handicapped", event.target.checked && "yes"),
        }),
      session.scorer &&
        everyone.length > 0 && [
          button("Set handicaps", () => this.#askHandicaps()),
          button("Correct a name", () => correctName(this.#shown.everyone, () => this.refresh())),
        ],
    );
  }

  #askHandicaps() {
    const { standings, handicaps, match, entered } = this.#shown;
    const players = [...standings.map(({ player }) => player), ...entered, ...Object.keys(handicaps)];
    setHandicaps(match, players, handicaps, () => this.#choose("handicapped", "yes"));
  }

  #gameList({ games, total, offset }, query, { fixtures = [], carried = [] }) {
    const struck = [...fixtures, ...carried].filter((each) => each.struck).map((each) => each.game_id);
    if (published) [games, offset] = [games.slice(this.#offset, this.#offset + GAMES_A_PAGE), this.#offset];
    if (!total) return hint("No game has been played yet.");
    return [
      h("ol", {}, games.map((game) => gameRow({ ...game, struck: struck.includes(game.id) }))),
      h(
        "div",
        { class: "row" },
        offset > 0 && button("Newer games", () => this.#turnTo(this.#offset - GAMES_A_PAGE)),
        offset + games.length < total && button("Older games", () => this.#turnTo(this.#offset + GAMES_A_PAGE)),
        link(`/api/results.xlsx?${query}`, "Save for Excel", { class: "button quiet" }),
        link(`/api/results.csv?${query}`, "Save results for a spreadsheet", { class: "button quiet" }),
      ),
    ];
  }
}

const matchQuery = (match) => new URLSearchParams(match ? { match } : {});

const tournamentTable = (tournament) => [hint(tournament.name), verdict(tournament), entrantStandings(tournament)];

function standingsTable({ standings, games, provisional_games: provisional, handicapped, handicaps, match, ...more }) {
  if (!games) return hint("Finished games count here once both sides have names.");
  const scoring = handicapped && (Object.keys(handicaps).length ? "with handicaps" : "no handicaps are set");
  return [
    hint([match, plural(games, "game"), scoring].filter(Boolean).join(" · ")),
    scoring === "with handicaps" && unhandicapped(more),
    provisional > 0 &&
      h("p", {}, h("span", { class: "tag doubt" }, `Includes ${plural(provisional, "provisional result")}`)),
    h(
      "table",
      {},
      h("thead", {}, gridRow("th", "", "Player", "Games", "Points")),
      h(
        "tbody",
        {},
        standings.map((row) => gridRow("td", row.place, playerLink(row.player), row.games, row.text)),
      ),
    ),
  ];
}
