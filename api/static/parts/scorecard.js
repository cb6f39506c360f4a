// @ts-check
// A match's scorecard: a row for each side, and a column for each game.

import { h } from "../lib/dom.js";
import { teamName } from "../lib/words.js";

/**
 * @param {import("winkeye-api").components["schemas"]["Scorecard"]} card
 * @param {{game?: number, isNowInDoubt?: boolean}} options The game on show, and whether its score is provisional.
 */
export function scorecard({ games, rows }, { game, isNowInDoubt } = {}) {
  const [hasNow, isInDoubt] = [rows.some((row) => row.if_ended_now), games.some((each) => each.provisional)];
  const headings = games.map(({ game_id: id, table, status }, n) => {
    const href = status === "playing" && id !== game ? `/tables/${table}` : id && `/games/${id}`;
    const label = href ? h("a", { href, "aria-label": `Game ${n + 1}` }, n + 1) : n + 1;
    return h("th", { scope: "col", "aria-current": id === game && "true" }, label);
  });
  /** @type {(points: string | null, n: number) => unknown} */
  const cell = (points, n) =>
    h("td", {}, points ? figure(points, games[n].provisional) : games[n].status === "playing" && "…");
  const body = rows.map((row) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, teamName(row.players)),
      row.points.map(cell),
      h("td", { class: "sum" }, figure(row.total, isInDoubt)),
      hasNow && h("td", { class: "sum" }, figure(row.if_ended_now, isInDoubt || isNowInDoubt)),
    ),
  );
  const head = h("tr", {}, h("th", {}, "Game"), headings, h("th", {}, "Total"), hasNow && h("th", { class: "now" }, "If it ended now"));
  return h("div", { class: "scorecard" }, h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

/** @type {(points: string | null, isInDoubt: boolean | undefined) => unknown} */
const figure = (points, isInDoubt) => (isInDoubt ? h("span", { "data-doubt": true }, `${points}?`) : points);
