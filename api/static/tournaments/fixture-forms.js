// What the organiser does to one fixture. `done()` shows the tournament afresh.

import { button, h } from "../lib/dom.js";
import { ask, field, hint, radios } from "../lib/forms.js";
import { get, write } from "../lib/server.js";
import { SIDES, teamName, versus } from "../lib/words.js";
import { ResultFields } from "../scorer/fields.js";
import { correctResult, summary } from "../scorer/record-forms.js";

const numberField = (label, name, value) =>
  field(label, { name, value, type: "number", min: 1, max: name === "table" ? 100 : 5000, required: true });

export async function manageFixture(tournament, fixture, done) {
  if (fixture.status === "forfeited") return takeBackForfeit(fixture, done);
  if (["played", "no_result"].includes(fixture.status)) return correctResult(await summary(fixture.game_id), done);
  const instead = (label, form) =>
    button(label, ({ target }) => {
      const table = Number(target.form.elements.table.value) || fixture.table;
      target.closest("dialog").close();
      form({ ...fixture, table }, done, tournament);
    });
  ask({
    title: versus(fixture),
    fields: [
      numberField("Table", "table", fixture.table),
      h(
        "div",
        { class: "actions" },
        instead("Type result", typeResult),
        instead("Move", move),
        instead("Forfeit", forfeit),
      ),
    ],
    verb: "Play it now",
    async submit(form) {
      const { table } = await begin(fixture, form.get("table"));
      location.assign(`/tables/${table}`);
    },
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
  const seats = Object.entries(SIDES).flatMap(([side, colours]) => colours.map((each, n) => [each, fixture[side][n]]));
  const result = new ResultFields(Object.fromEntries(seats));
  let state = null;
  ask({
    title: versus(fixture),
    fields: result.elements,
    verb: "Save the result",
    async submit(form) {
      const event = await result.event(form);
      state ??= await begin(fixture, fixture.table);
      if (teamName(state.fixture.blue_red) !== teamName(fixture.blue_red))
        throw new Error("Nothing was saved, because the sides have changed colours. Cancel, and look again.");
      const meant = { game: state.game_id, version: state.version };
      await write("POST", `/api/tables/${state.table}/events`, event, meant).finally(done);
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
  const points = field("Points for their opponents", { name: "points", placeholder: "Their average so far" });
  const sides = Object.keys(SIDES).map((side) => [side, teamName(fixture[side])]);
  const onchange = ({ target }) => {
    const opponents = fixture[target.value === "blue_red" ? "green_yellow" : "blue_red"];
    const row = standings.find(({ players }) => teamName(players) === teamName(opponents));
    points.querySelector("input").value = row?.average ?? "";
  };
  ask({
    title: "A forfeit",
    fields: [
      h("div", { onchange }, radios("Who forfeits, and gets 0?", "side", sides)),
      points,
      hint("Their average so far is offered, since 7 would be unfair to everyone else."),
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
