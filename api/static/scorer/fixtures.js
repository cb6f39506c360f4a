// @ts-check
// A table's fixtures: the one on offer, and giving one back.

import { h } from "../lib/dom.js";
import { ask, hint } from "../lib/forms.js";
import { write } from "../lib/server.js";
import { SIDES, minutes, versus } from "../lib/words.js";
import { ResultFields } from "./fields.js";
import { summary } from "./record-forms.js";

/** @typedef {import("winkeye-api").components["schemas"]["Fixture"]} Fixture */
/** @typedef {import("winkeye-api").components["schemas"]["TableState"]} State */

/**
 * The table's next fixture, unless that would cut a game short or leave its result in doubt.
 * @param {State} state
 */
export function fixtureOnOffer({ next_fixture: next, fixture, phase, clock, result, provisional, void: isVoid }) {
  if (isVoid || fixture?.status === "forfeited") return next;
  return (phase === "over" ? result && !provisional : !fixture && !clock.started) ? next : null;
}

/**
 * The fixture on offer at a table that has no game of its own. Its names are the only ones on the page.
 * @param {State} state
 */
export function fixtureAwaited(state) {
  const isEmpty = !Object.keys(state.players).length && !state.first && state.phase !== "over" && !state.void;
  return isEmpty ? fixtureOnOffer(state) : null;
}

/** @param {Fixture} fixture */
export const seating = (fixture) =>
  Object.fromEntries([
    ...SIDES.blue_red.map((colour, n) => [colour, fixture.blue_red[n]]),
    ...SIDES.green_yellow.map((colour, n) => [colour, fixture.green_yellow[n]]),
  ]);

/**
 * Starts the fixture, so that the result is that fixture's.
 * @param {import("./writer.js").Writer} writer
 * @param {Fixture} fixture
 */
export function typeFixturesResult(writer, fixture) {
  const result = new ResultFields(seating(fixture));
  ask({
    title: versus(fixture),
    fields: result.elements,
    verb: "Save the result",
    async submit(/** @type {FormData} */ form) {
      const event = await result.event(form);
      if (writer.state.fixture?.id !== fixture.id) await writer.startFixture(fixture.id);
      const now = writer.state.fixture;
      if (now?.id !== fixture.id || now.score || now.blue_red[0] !== fixture.blue_red[0])
        throw new Error("Nothing was saved, because the game changed meanwhile. Cancel, and look again.");
      await writer.post("events", event);
    },
  });
}

/**
 * @param {Fixture} fixture
 * @param {() => unknown} [done]
 */
export function giveBack(fixture, done) {
  ask({
    title: "Give this fixture back?",
    fields: hint(`${versus(fixture)} will be waiting to be played. This game, with its clock, won’t count.`),
    verb: "Give it back",
    async submit() {
      const { id, result, revision } = await summary(fixture.game_id);
      if (result) throw new Error(`It has a result now: ${result.text}. To play it again, void it on its own page.`);
      await write("PATCH", `/api/games/${id}`, { void: true }, { game: id, version: revision });
      await done?.();
    },
  });
}

/**
 * What is lost by starting another game now, if anything.
 * @param {State} state
 */
export function leavingWarning({ fixture, clock, last_shot: shot, phase, result, void: isVoid }) {
  const words =
    fixture?.status === "playing"
      ? `${versus(fixture)} isn’t over. It will go back to be played again, and its clock will be lost.`
      : fixture?.status === "no_result"
        ? `${versus(fixture)} has no result yet. Give that first, or only the organiser can.`
        : (shot || clock.started) &&
          phase !== "over" &&
          "This table’s game isn’t over. It will be kept as it stands, with no result.";
  return words && !result && !isVoid && h("p", { class: "alarm" }, words);
}

/**
 * Stopping the clock is no step of the game, so Undo goes past it to the start.
 * @param {State} state
 */
export function undoWarning({ last_event: last, clock }) {
  const remedy = clock.paused ? "To go on with the game, cancel and start the clock again." : "";
  const words = `This wipes the clock, which goes back to ${minutes(clock.limit_s)}. ${remedy}`;
  return last?.type === "start" && h("p", { class: "alarm" }, words);
}
