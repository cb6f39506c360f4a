// A tournament's fixtures, round by round, and one player's next game.

import { button, h } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { SIDES, listed, teamName, versus } from "../lib/words.js";
import { link } from "../parts/header.js";

const has = (fixture, player) => Object.keys(SIDES).find((side) => fixture[side].includes(player));

/** With a `player`, only their fixtures and byes. `manage(id)` is the organiser's. */
export function drawByRound(tournament, player, manage) {
  const { fixtures, entrants, withdrawn, carried } = tournament;
  const wanted = (fixture) => !player || has(fixture, player);
  const active = entrants.filter(([name]) => !withdrawn.flat().includes(name));
  const round = (number) => {
    const games = fixtures.filter((fixture) => fixture.round === number);
    const resting = active.filter(([name]) => !games.some((fixture) => has(fixture, name)));
    const byes = resting.filter((names) => !player || names.includes(player)).map(teamName);
    const title = `${tournament.format === "match" ? "Game" : "Round"} ${number}`;
    return section(title, games.filter(wanted), manage, byes.length > 0 && hint(`Bye: ${listed(byes)}`));
  };
  return [
    carried.length > 0 && section("Kept from the last stage", carried.filter(wanted)),
    [...new Set(fixtures.map((fixture) => fixture.round))].map(round),
  ];
}

function section(title, fixtures, manage, byes) {
  const rows = fixtures.map((fixture) => fixtureRow(fixture, manage));
  return h("section", { class: "round" }, h("h3", {}, title), h("ol", {}, rows), byes);
}

function fixtureRow(fixture, manage) {
  const { id, table, status, score, adjusted, provisional, game_id: game } = fixture;
  const href = status === "playing" ? `/tables/${table}` : game && `/games/${game}`;
  const words = score?.text ?? { playing: "In play", no_result: "No result", forfeited: "–" }[status] ?? "v";
  const remarks = [
    fixture.struck && "Struck out: it counts for nobody",
    fixture.absent.length > 0
      ? `${teamName(fixture.absent)} withdrew`
      : fixture.forfeited_by && `Forfeited by ${teamName(fixture[fixture.forfeited_by])}`,
    score && adjusted.blue_red !== score.blue_red && `${adjusted.text} with handicaps`,
    provisional && "Provisional",
  ].filter(Boolean);
  return h(
    "li",
    { "data-status": status, "data-struck": fixture.struck },
    h("span", { class: "where", title: `Table ${table}` }, `T${table}`),
    h("span", { class: "home" }, teamName(fixture.blue_red)),
    h(href ? "a" : "span", { class: "result", href, "data-doubt": provisional }, words),
    h("span", { class: "away" }, teamName(fixture.green_yellow)),
    manage && button("⋯", () => manage(id), { "aria-label": `Manage ${versus(fixture)}`, "data-key": id }),
    remarks.length > 0 && h("small", {}, remarks.join(" · ")),
  );
}

export function nextGame({ fixtures, finished, next_stages: stages }, player) {
  const own = fixtures.filter((fixture) => has(fixture, player));
  const next = own.find(({ status }) => status === "playing") ?? own.find(({ status }) => status === "waiting");
  const stage = [...stages].reverse().find(({ entrants }) => entrants.flat().includes(player));
  if (stage && (!next || finished))
    return [
      h("p", { class: "next-game" }, h("strong", {}, `${player} is through to ${stage.name}.`)),
      link(`/tournaments/${stage.id}`, "See your next game", { class: "button primary" }),
    ];
  if (!next || finished) return h("p", { class: "next-game" }, `${player} has no more games to play.`);
  const side = has(next, player);
  const partner = next[side].find((name) => name !== player);
  const opponents = next[side === "blue_red" ? "green_yellow" : "blue_red"];
  return [
    h(
      "p",
      { class: "next-game" },
      h("strong", {}, `${next.status === "playing" ? "Now" : "Next"}: table ${next.table}, round ${next.round}.`),
      ` Against ${teamName(opponents)}${partner ? `, with ${partner}` : ""}. Your side has ${listed(SIDES[side])}.`,
    ),
    link(`/tables/${next.table}`, `Go to table ${next.table}`),
  ];
}
