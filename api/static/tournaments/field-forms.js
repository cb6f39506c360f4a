// What the organiser does to the field of entrants. `done()` shows the tournament afresh.

import { ask, field, hint, menu, radios, tick } from "../lib/forms.js";
import { post, write } from "../lib/server.js";
import { teamName } from "../lib/words.js";
import { planFields, planFrom } from "./plan-fields.js";

export function enterLate({ id, withdrawn }, done) {
  ask({
    title: "A late entry",
    fields: [
      field("Player or pair", { name: "text", required: true, placeholder: "Ann & Bo", autocomplete: "off" }),
      hint("Rounds that haven’t begun are drawn again, so print the draw afresh."),
      withdrawn.length > 0 && hint(`This also brings back ${withdrawn.map(teamName).join(" or ")}.`),
    ],
    verb: "Add to the draw",
    async submit(form) {
      const { entrants, handicaps } = await post("/api/entrants", { text: form.get("text") });
      await write("POST", `/api/tournaments/${id}/entrants`, { players: entrants[0], handicaps }).finally(done);
    },
  });
}

export function withdraw({ id, format, standings }, done) {
  const entrants = standings.filter((row) => !row.withdrawn).map(({ players }) => [players[0], teamName(players)]);
  const outcomes = [
    ["stand", "Their results stand. They forfeit the rest, and each opponent gets its average so far"],
    ["strike", "None of their games counts, for anyone"],
  ];
  const otherwise = format === "match" ? "They forfeit the match." : "Whoever was to partner them plays alone.";
  ask({
    title: "A withdrawal",
    fields: [
      menu("Who is leaving?", { name: "player", required: true }, [["", "Choose…"], ...entrants]),
      format === "all_play_all" ? radios("Their games", "games", outcomes, "stand") : hint(otherwise),
      format !== "match" && hint("If nothing has been played yet, the draw is made again without them."),
    ],
    verb: "Withdraw them",
    async submit(form) {
      const leaving = { player: form.get("player"), strike: form.get("games") === "strike" };
      await write("POST", `/api/tournaments/${id}/withdrawals`, leaving).finally(done);
    },
  });
}

export function nextStage({ id, name, format, tables, standings, limit_s }) {
  const top = { name: "top", type: "number", min: 2, max: standings.length, required: true };
  ask({
    title: "The next stage",
    fields: [
      field("How many go through?", { ...top, value: Math.min(4, standings.length) }),
      tick("Keep the games among them", { name: "keep" }),
      planFields({ name: `${name}: final`, format, tables: tables.length, limit_s }),
    ],
    verb: "Make the draw",
    async submit(form) {
      const stage = { ...planFrom(form), top: Number(form.get("top")), keep_games: form.has("keep") };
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
