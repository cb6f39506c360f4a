// What the organiser does to the field of entrants. `done()` shows the tournament afresh.

import { ask, field, hint, menu, radios, tick } from "../lib/forms.js";
import { post, write } from "../lib/server.js";
import { listed, teamName } from "../lib/words.js";
import { alarm } from "../parts/status.js";
import { planFields, planFrom } from "./plan-fields.js";

export function enterLate({ id, withdrawn }, done) {
  ask({
    title: "A late entry",
    fields: [
      field("Player or pair", { name: "text", required: true, placeholder: "Ann & Bo", autocomplete: "off" }),
      hint("A handicap or a rating goes in brackets after each name."),
      hint("Rounds that haven’t begun are drawn again, so print the draw afresh."),
      withdrawn.length > 0 && hint(`This also brings back ${withdrawn.map(teamName).join(" or ")}.`),
    ],
    verb: "Add to the draw",
    async submit(form) {
      const asked = { text: form.get("text"), lines: { 1: true }, tournament: id };
      const { entrants, handicaps } = await post("/api/entrants", asked);
      await write("POST", `/api/tournaments/${id}/entrants`, { players: entrants[0], handicaps }).finally(done);
    },
  });
}

export function withdraw({ id, format, standings, fixtures }, done) {
  const entrants = standings.filter((row) => !row.withdrawn).map(({ players }) => [players[0], teamName(players)]);
  const hasBegun = fixtures.some(({ status, absent }) => status !== "waiting" && !absent.length);
  const outcomes = [
    ["stand", "Their results stand. They forfeit the rest, and each opponent gets its own average"],
    ["strike", hasBegun ? "None of their games counts, for anyone" : "Play hasn’t begun. Draw again without them"],
  ];
  const otherwise = format === "match" ? "They forfeit the match." : "Whoever was to partner them plays alone.";
  ask({
    title: "A withdrawal",
    fields: [
      menu("Who is leaving?", { name: "player", required: true }, [["", "Choose…"], ...entrants]),
      format === "all_play_all" ? radios("Their games", "games", outcomes, hasBegun ? "stand" : null) : hint(otherwise),
      format === "individual_pairs" && !hasBegun && hint("As nothing has been played, the draw is made again."),
      format !== "individual_pairs" &&
        fixtures.some(({ status }) => status === "playing") &&
        hint("A game that they are in the middle of is forfeited too, unless it is given a result."),
    ],
    verb: "Withdraw them",
    async submit(form) {
      const leaving = { player: form.get("player"), strike: form.get("games") === "strike" };
      await write("POST", `/api/tournaments/${id}/withdrawals`, leaving).finally(done);
    },
  });
}

export function nextStage({ id, name, format, tables, standings, limit_s, next_stages: drawn }) {
  const top = { name: "top", type: "number", min: 2, max: standings.length, required: true };
  ask({
    title: "The next stage",
    fields: [
      drawn.length > 0 && [
        alarm(`${listed(drawn.map((stage) => stage.name))} has been drawn from this tournament already.`),
        tick("Draw another as well", { name: "again", required: true }),
      ],
      field("How many go through?", { ...top, value: Math.min(4, standings.length) }),
      tick("Keep the games among them", { name: "keep" }),
      planFields({ name: `${name}: final`, format, tables: tables.length, limit_s }),
    ],
    verb: "Make the draw",
    async submit(form) {
      const choices = { top: Number(form.get("top")), keep_games: form.has("keep"), again: form.has("again") };
      const stage = { ...planFrom(form), ...choices };
      location.assign(`/tournaments/${(await write("POST", `/api/tournaments/${id}/stages`, stage)).id}`);
    },
  });
}

export function closeOrOpen({ id, closed }, done) {
  ask({
    title: closed ? "Open this tournament again?" : "Close this tournament?",
    fields: hint(
      closed ? "The tables will offer its fixtures." : "Its results stay, but no table will offer the rest.",
    ),
    verb: closed ? "Open it" : "Close it",
    submit: () => write("PATCH", `/api/tournaments/${id}`, { closed: !closed }).finally(done),
  });
}
