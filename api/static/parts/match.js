// @ts-check
// A stored game's place in its match or tournament, with links to that and to the match's other games.

import { fill, h } from "../lib/dom.js";
import { get } from "../lib/server.js";
import { link } from "./header.js";
import { scorecard } from "./scorecard.js";

/**
 * @typedef {import("winkeye-api").components["schemas"]} Schemas
 * @typedef {{title: string | null, href: string, shown: unknown}} Place
 */

const FRESH_FOR_MS = 15_000;
const MOST_GAMES = 200;

export class MatchPanel {
  element = h("section", { class: "panel in-match", "aria-label": "The match", hidden: true });
  /** @type {string | null} Such as "Game 3 of 7". */
  title = null;
  #basis = "";
  #askedAt = 0;

  /** @param {Schemas["Summary"]} game */
  async follow(game) {
    const basis = JSON.stringify([game.match, game.result, game.provisional, game.void]);
    if (basis === this.#basis && performance.now() - this.#askedAt < FRESH_FOR_MS) return;
    const place = game.match ? await placeOf(game.id, game.match) : null;
    [this.#basis, this.#askedAt, this.title] = [basis, performance.now(), place?.title ?? null];
    this.element.hidden = !place;
    fill(this.element, place && [h("h3", {}, h("a", { href: place.href }, game.match)), place.shown]);
  }
}

/** @type {(id: number, match: string) => Promise<Place>} */
async function placeOf(id, match) {
  /** @type {Schemas["TournamentHeading"][]} */
  const tournaments = await get("/api/tournaments");
  const named = tournaments.find(({ name }) => name === match);
  if (named) {
    /** @type {Schemas["Tournament"]} */
    const { scorecard: card, fixtures } = await get(`/api/tournaments/${named.id}`);
    const index = fixtures.findIndex((fixture) => fixture.game_id === id);
    const title = card && index >= 0 ? `Game ${index + 1} of ${fixtures.length}` : null;
    return { title, href: `/tournaments/${named.id}`, shown: card && scorecard(card, { game: id }) };
  }
  const query = new URLSearchParams({ match });
  /** @type {Schemas["GamesPage"]} */
  const { games, total } = await get(`/api/games?${query}&limit=${MOST_GAMES}`);
  const ids = total > MOST_GAMES ? [] : games.filter((game) => !game.void).map((game) => game.id);
  // The list is newest first.
  const index = ids.indexOf(id);
  const neighbours = [
    index >= 0 && ids[index + 1] && link(`/games/${ids[index + 1]}`, "‹ The game before"),
    index > 0 && link(`/games/${ids[index - 1]}`, "The next game ›"),
  ];
  const title = index >= 0 ? `Game ${ids.length - index} of ${ids.length}` : null;
  return { title, href: `/?${query}`, shown: h("nav", { class: "row" }, neighbours) };
}
