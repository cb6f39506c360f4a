// The standings and the list of games, for one match or for all.

import { button, fill, h, panel } from "../lib/dom.js";
import { ask, field, hint, menu, tick } from "../lib/forms.js";
import { get, send } from "../lib/server.js";
import { session } from "../lib/session.js";
import { plural, sideName, when } from "../lib/words.js";
import { link } from "./header.js";

const GAMES_A_PAGE = 20;

export class Results {
  #filters = h("div", { class: "stack" });
  #table = h("div", { class: "stack" });
  #list = h("div", { class: "stack" });
  #trouble = h("p", { class: "problem", role: "status" });
  #offset = 0;
  #asked = 0;
  #shown = null;
  standings = panel("standings", "Standings", this.#trouble, this.#table, this.#filters);
  games = panel("games", "Games", this.#list);

  /** The match and the handicaps are chosen in the page's address, so that a projector keeps them. */
  get #choice() {
    return new URLSearchParams(location.search);
  }

  get #match() {
    return new URLSearchParams(this.#choice.get("match") ? { match: this.#choice.get("match") } : {});
  }

  async refresh() {
    const asked = ++this.#asked;
    try {
      const [standings, games, names] = await Promise.all([
        get(`/api/standings?${this.#match}&handicapped=${this.#choice.has("handicapped")}`),
        get(`/api/games?${this.#match}&limit=${GAMES_A_PAGE}&offset=${this.#offset}`),
        get("/api/names"),
      ]);
      if (asked !== this.#asked) return;
      this.#shown = standings;
      fill(this.#trouble);
      fill(this.#table, standingsTable(standings));
      fill(this.#filters, this.#choosers(standings, names.matches));
      fill(this.#list, this.#gameList(games));
    } catch (error) {
      if (asked === this.#asked) fill(this.#trouble, `These may be out of date. ${error.message}`);
    }
  }

  #choose(name, value) {
    const choice = this.#choice;
    if (value) choice.set(name, value);
    else choice.delete(name);
    history.replaceState(null, "", `/?${choice}`.replace(/\?$/, ""));
    this.#turnTo(0);
  }

  #turnTo(offset) {
    this.#offset = offset;
    this.refresh();
  }

  #choosers({ match, handicaps, handicapped, standings }, matches) {
    const options = [
      ["", "All games"],
      ...[...new Set([...matches, match])].filter(Boolean).map((name) => [name, name]),
    ];
    const onchange = (event) => this.#choose("match", event.target.value);
    return [
      options.length > 1 && menu("Match or tournament", { onchange, "data-key": "match" }, options, match),
      h(
        "div",
        { class: "row" },
        (handicapped || Object.keys(handicaps).length > 0) &&
          tick("With handicaps", {
            checked: handicapped,
            "data-key": "handicapped",
            onchange: (event) => this.#choose("handicapped", event.target.checked && "yes"),
          }),
        session.scorer && standings.length > 0 && button("Set handicaps", () => this.#askHandicaps()),
      ),
    ];
  }

  #askHandicaps() {
    const { standings, handicaps } = this.#shown;
    const players = [...new Set([...standings.map(({ player }) => player), ...Object.keys(handicaps)])];
    const given = new Map(Object.entries(handicaps));
    ask({
      title: "Handicaps",
      fields: [
        hint(
          "A stronger player has a higher handicap. A game is handicapped only if all its players have one, so type 0 for none.",
        ),
        h(
          "div",
          { class: "pair" },
          players.map((player) =>
            field(player, { type: "number", name: player, step: "any", min: -100, max: 100, value: given.get(player) }),
          ),
        ),
      ],
      verb: "Save the handicaps",
      submit: async (form) => {
        const typed = [...form].filter(([, value]) => value).map(([player, value]) => [player, Number(value)]);
        await send("PUT", `/api/handicaps?${this.#match}`, { handicaps: Object.fromEntries(typed) });
        this.#choose("handicapped", "yes");
      },
    });
  }

  #gameList({ games, total, offset }) {
    if (!total) return hint("No game has been played yet.");
    return [
      h("ol", {}, games.map(gameRow)),
      h(
        "div",
        { class: "row" },
        offset > 0 && button("Newer games", () => this.#turnTo(this.#offset - GAMES_A_PAGE)),
        offset + games.length < total && button("Older games", () => this.#turnTo(this.#offset + GAMES_A_PAGE)),
        link(`/api/results.csv?${this.#match}`, "Save results for a spreadsheet", { class: "button quiet" }),
      ),
    ];
  }
}

function standingsTable({ standings, games, provisional_games: provisional, handicapped, match }) {
  if (!games) return hint("Finished games count here once both sides have names.");
  const cells = (tag, ...texts) =>
    h(
      "tr",
      {},
      texts.map((text) => h(tag, {}, text)),
    );
  return [
    hint([match, plural(games, "game"), handicapped && "with handicaps"].filter(Boolean).join(" · ")),
    provisional > 0 &&
      h("p", {}, h("span", { class: "tag doubt" }, `Includes ${plural(provisional, "provisional result")}`)),
    h(
      "table",
      {},
      h("thead", {}, cells("th", "", "Player", "Games", "Points")),
      h(
        "tbody",
        {},
        standings.map((row) => cells("td", row.place, row.player, row.games, row.text)),
      ),
    ),
  ];
}

function gameRow({ id, table, created, match, players, result, provisional, over, void: isVoid }) {
  const lack = isVoid ? "void" : over ? "no result" : "not finished";
  return h(
    "li",
    {},
    h(
      "a",
      { href: `/games/${id}`, "data-key": id },
      h("span", {}, sideName("blue_red", players)),
      h("strong", { "data-doubt": provisional }, result?.text ?? "v"),
      h("span", {}, sideName("green_yellow", players)),
      h(
        "small",
        {},
        [`Table ${table}`, when(created), match, !result && lack].filter(Boolean).join(" · "),
        " ",
        provisional && h("span", { class: "tag doubt" }, "Provisional"),
      ),
    ),
  );
}
