// The forms that correct any stored game, given its summary.

import { ask, hint } from "../lib/forms.js";
import { get, write } from "../lib/server.js";
import { COLOURS, SIDES, sideName } from "../lib/words.js";
import { alarm } from "../parts/status.js";
import { ResultFields, gameFields } from "./fields.js";
import { nameFields, namesFrom } from "./names.js";

const change = (game, method, path, body) =>
  write(method, `/api/games/${game.id}${path}`, body, { game: game.id, version: game.revision });

/** Only what this scorer changed is sent, so another's change to the rest stands. */
export function rename(game, done) {
  let seen = details(game);
  ask({
    title: "Names",
    fields: [nameFields(game), gameFields(game)],
    verb: "Save the names",
    async submit(form) {
      const typed = details({ ...namesFrom(form), mode: form.get("mode"), first: form.get("first") });
      const changed = Object.keys(typed).filter((name) => typed[name] !== details(game)[name]);
      // Shots move the revision on too, and only a change to the same thing is in conflict with this one.
      const now = await summary(game.id);
      const [before, theirs] = [seen, (seen = details(now))];
      const wanted = changed.filter((name) => typed[name] !== theirs[name]);
      const clashes = wanted.filter((name) => before[name] !== theirs[name]);
      if (clashes.length)
        throw changedMeanwhile(`It now has ${clashes.map((name) => `${name}: ${theirs[name] || "none"}`).join(", ")}.`);
      const only = (names) => Object.fromEntries(names.map((name) => [name, typed[name]]));
      const players = only(wanted.filter((name) => COLOURS.includes(name)));
      await change(now, "PATCH", "", { ...only(wanted.filter((name) => !(name in players))), players });
      done?.();
    },
  });
}

export function correctResult(game, done) {
  let seen = game;
  const result = new ResultFields(game.players);
  ask({
    title: "Correct the result",
    fields: [whatItReplaces(game), result.elements],
    verb: "Save the result",
    async submit(form) {
      try {
        await change(seen, "POST", "/events", await result.event(form));
      } catch (error) {
        if (error.code !== "stale") throw error;
        seen = await summary(game.id);
        throw changedMeanwhile(seen.result ? `The result is now ${seen.result.text}.` : "It has no result yet.");
      }
      done();
    },
  });
}

function whatItReplaces({ over, result, provisional }) {
  if (!over) return alarm("This game isn’t over. Saving a result ends it.");
  return hint(result ? `This replaces the ${provisional ? "provisional " : ""}result of ${result.text}.` : "It has no result yet.");
}

export function voidGame(game, done) {
  const sides = Object.keys(SIDES).map((side) => sideName(side, game.players));
  ask({
    title: "Void this game?",
    fields: hint(`${sides.join(" v ")} won’t count in the standings. The game is kept, and can be restored.`),
    verb: "Void the game",
    async submit() {
      await setVoid(await summary(game.id), true);
      done();
    },
  });
}

export const setVoid = (game, isVoid) => change(game, "PATCH", "", { void: isVoid });

export const confirmResult = (game) => change(game, "POST", "/confirm");

export const summary = async (id) => (await get(`/api/games/${id}/history`)).game;

function details({ players, match, mode, first }) {
  const partners = Object.values(SIDES).flatMap((side) => [side, [...side].reverse()]);
  const names = partners.map(([colour, partner]) => [colour, players[colour] || players[partner] || ""]);
  return { ...Object.fromEntries(names), match: match ?? "", mode, first: first ?? "" };
}

const changedMeanwhile = (news) =>
  new Error(`Nothing was saved, because the game was changed meanwhile. ${news} If you still mean it, save again.`);
