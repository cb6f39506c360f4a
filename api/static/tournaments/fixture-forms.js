// What the organiser does to one fixture. `done()` shows the tournament afresh.

import { button, h } from "../lib/dom.js";
import { ask, field, hint, menu, radios, tick } from "../lib/forms.js";
import { get, write } from "../lib/server.js";
import { SIDES, sideName, tableName, teamName, versus, when } from "../lib/words.js";
import { ResultFields } from "../scorer/fields.js";
import { giveBack, seating } from "../scorer/fixtures.js";
import { correctResult, summary } from "../scorer/record-forms.js";

const NEWEST_GAMES = 200;

const numberField = (label, name, value) =>
  field(label, { name, value, type: "number", min: 1, max: name === "table" ? 100 : 5000, required: true });

export async function manageFixture(tournament, fixture, done) {
  const { status, absent } = fixture;
  if (status === "forfeited" && !absent.length) return takeBackForfeit(fixture, done);
  if (status === "played") return correctResult(await summary(fixture.game_id), done);
  const instead = (label, form) =>
    button(label, ({ target }) => {
      const table = Number(target.form.elements.table?.value) || fixture.table;
      target.closest("dialog").close();
      form({ ...fixture, table }, done, tournament);
    });
  const actions = (...buttons) => h("div", { class: "actions" }, buttons);
  const stored = instead("Use a stored game", useStoredGame);
  if (status === "waiting")
    return ask({
      title: versus(fixture),
      fields: [
        numberField("Table", "table", fixture.table),
        actions(instead("Type result", typeResult), stored, instead("Move", move), instead("Forfeit", forfeit)),
      ],
      verb: "Play it now",
      async submit(form) {
        const { table } = await begin(fixture, form.get("table"));
        location.assign(`/tables/${table}`);
      },
    });
  ask({
    title: versus(fixture),
    fields:
      status === "forfeited"
        ? [
            hint(`${teamName(absent)} withdrew, so it is forfeited. If it was played before that, give its result.`),
            actions(stored, instead("Forfeit", forfeit)),
          ]
        : [
            hint(`It has begun at table ${fixture.table}, and has no result yet.`),
            actions(instead("Give it back", giveBack)),
          ],
    verb: "Type result",
    submit: () => typeResult(fixture, done),
  });
}

async function begin(fixture, table) {
  const state = await get(`/api/tables/${table}`);
  if (state.fixture?.id === fixture.id && state.phase !== "over") return state;
  if (state.clock.started && state.phase !== "over" && !state.void)
    throw new Error(`Table ${table} is in the middle of a game. Choose another table, or finish that game.`);
  return write("POST", `/api/tables/${table}/games`, { fixture: fixture.id }, { game: state.game_id });
}

function typeResult(fixture, done) {
  const result = new ResultFields(seating(fixture));
  const isShort = fixture.status === "waiting" && fixture.absent.length > 0;
  ask({
    title: versus(fixture),
    fields: [result.elements, isShort && tick(`${teamName(fixture.absent)} played it before leaving`, { name: "all" })],
    verb: "Save the result",
    async submit(form) {
      const { score, tiddlies } = await result.event(form);
      const given = { score, tiddlies, blue_red: fixture.blue_red, as_drawn: form.has("all") };
      await write("POST", `/api/fixtures/${fixture.id}/result`, given).finally(done);
    },
  });
}

async function useStoredGame(fixture, done, { fixtures, carried }) {
  const taken = new Set([...fixtures, ...carried].map(({ game_id: game }) => game));
  const { games, problem } = await get(`/api/games?limit=${NEWEST_GAMES}`).catch((error) => ({ problem: error }));
  const words = ({ id, table, created, players, result }) => [
    id,
    `${sideName("blue_red", players)} ${result.text} ${sideName("green_yellow", players)} · ${tableName(table)} · ${when(created)}`,
  ];
  const options = (games ?? []).filter(({ id, result }) => result && !taken.has(id)).map(words);
  const sides = [
    ["", "As the game’s names say"],
    ["no", teamName(fixture.blue_red)],
    ["yes", teamName(fixture.green_yellow)],
  ];
  ask({
    title: versus(fixture),
    fields: [
      menu("The game", { name: "game", required: true }, [["", "Choose…"], ...options]),
      menu("Who had blue and red?", { name: "swapped" }, sides),
      hint(problem?.message ?? "Import a record or a video at the desk first. The game takes this fixture’s names."),
    ],
    verb: "Use this game",
    async submit(form) {
      const given = { game: Number(form.get("game")), swapped: { yes: true, no: false }[form.get("swapped")] };
      await write("POST", `/api/fixtures/${fixture.id}/game`, given).finally(done);
    },
  });
}

function move(fixture, done) {
  ask({
    title: `Move ${versus(fixture)}`,
    fields: [
      h(
        "div",
        { class: "pair" },
        numberField("Round", "round", fixture.round),
        numberField("Table", "table", fixture.table),
      ),
      hint("Within its round, it changes places with any game that is waiting at that table."),
    ],
    verb: "Move the fixture",
    async submit(form) {
      const place = { round: Number(form.get("round")), table: Number(form.get("table")) };
      await write("PATCH", `/api/fixtures/${fixture.id}`, place).finally(done);
    },
  });
}

function forfeit(fixture, done, { standings }) {
  const points = field("Points for their opponents", { name: "points", placeholder: "Their average" });
  const sides = Object.keys(SIDES).map((side) => [side, teamName(fixture[side])]);
  const onchange = ({ target }) => {
    const opponents = fixture[target.value === "blue_red" ? "green_yellow" : "blue_red"];
    const row = standings.find(({ players }) => teamName(players) === teamName(opponents));
    points.querySelector("input").placeholder = row ? `Their average, now ${row.average}` : "Their average";
  };
  ask({
    title: "A forfeit",
    fields: [
      h("div", { onchange }, radios("Who forfeits, and gets 0?", "side", sides)),
      points,
      hint("Left blank, it is their average, which follows their results. 7 would be unfair to everyone else."),
    ],
    verb: "Save the forfeit",
    async submit(form) {
      const given = { side: form.get("side"), points: form.get("points").trim() || null };
      await write("PUT", `/api/fixtures/${fixture.id}/forfeit`, given).finally(done);
    },
  });
}

function takeBackForfeit(fixture, done) {
  ask({
    title: "Take back the forfeit?",
    fields: hint(`${versus(fixture)} will be waiting to be played again.`),
    verb: "Take it back",
    submit: () => write("PUT", `/api/fixtures/${fixture.id}/forfeit`, { side: null }).finally(done),
  });
}
