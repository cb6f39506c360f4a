// The forms for players' names and handicaps.

import { h } from "../lib/dom.js";
import { ask, field, hint, menu } from "../lib/forms.js";
import { send, write } from "../lib/server.js";

const keyOf = (name) => name.normalize().replace(/[‘’ʼ´`]/g, "'").toLowerCase().split(/\s+/).join(" ");

export const choices = (names) => [...names].sort((a, b) => a.localeCompare(b)).map((name) => [name, name]);

/** A merge can't be undone, so it is asked for twice. */
export function correctName(players, done) {
  let warned = null;
  ask({
    title: "Correct a name",
    fields: [
      menu("Player", { name: "player" }, choices(players)),
      field("The right name", { name: "name", required: true, maxlength: 200, autocomplete: "off" }),
      hint("It changes in every game, draw and list of handicaps. To merge two spellings, give the one to keep."),
    ],
    verb: "Correct the name",
    async submit(form) {
      const [player, name] = [form.get("player"), form.get("name").trim()];
      const asked = JSON.stringify([player, name]);
      try {
        await write("PATCH", `/api/players/${encodeURIComponent(player)}`, { name, merge: warned === asked });
      } catch (error) {
        if (error.code !== "name_in_use") throw error;
        warned = asked;
        const remedy = `If ${player} is the same person, press “Correct the name” again. That can’t be undone.`;
        throw new Error(`There is a ${name} already. ${remedy}`, { cause: error });
      }
      await done();
    },
  });
}

export function setHandicaps(match, players, handicaps, done) {
  const given = new Map(Object.entries(handicaps).map(([player, handicap]) => [keyOf(player), handicap]));
  const distinct = players.filter((player, n) => players.findIndex((each) => keyOf(each) === keyOf(player)) === n);
  const input = (player) =>
    field(player, { type: "number", name: player, step: "any", min: -100, max: 100, value: given.get(keyOf(player)) });
  ask({
    title: "Handicaps",
    fields: [
      hint(
        "A stronger player has a higher handicap. A game is handicapped only if all its players have one, so type 0 for none.",
      ),
      h("div", { class: "pair" }, distinct.map(input)),
    ],
    verb: "Save the handicaps",
    async submit(form) {
      const typed = [...form].filter(([, value]) => value).map(([player, value]) => [player, Number(value)]);
      const query = new URLSearchParams(match ? { match } : {});
      await send("PUT", `/api/handicaps?${query}`, { handicaps: Object.fromEntries(typed) });
      await done();
    },
  });
}
