// The fields for players' and a match's names, which offer the names already used.

import { h } from "../lib/dom.js";
import { field, hint } from "../lib/forms.js";
import { get } from "../lib/server.js";
import { COLOURS, SIDES, capital } from "../lib/words.js";
import { chip } from "../mat/wink.js";

const partner = (colour) =>
  Object.values(SIDES)
    .find((side) => side.includes(colour))
    .find((each) => each !== colour);

export function nameFields({ players = {}, match }) {
  const lists = { players: h("datalist", { id: "players-used" }), matches: h("datalist", { id: "matches-used" }) };
  // The form works as well without suggestions.
  get("/api/names").then(
    (used) =>
      Object.keys(lists).forEach((kind) => lists[kind].append(...used[kind].map((value) => h("option", { value })))),
    () => {},
  );
  const text = { maxlength: 200, autocomplete: "off" };
  // A lone player's name is shown once, so that changing it can't leave the old one behind as a partner.
  const player = (colour, n) => {
    const isAlone = n >= 2 && players[colour] === players[partner(colour)];
    const attributes = { name: colour, value: isAlone ? "" : players[colour], list: "players-used", ...text };
    const input = field([chip(colour), capital(colour)], { ...attributes, "aria-label": capital(colour) });
    return h("div", { class: n >= 2 && "partner" }, input);
  };
  return [
    h("div", { class: "pair" }, COLOURS.map(player)),
    hint("For someone who plays both of a side’s colours, one name is enough."),
    field("Match or tournament", { name: "match", value: match, list: "matches-used", ...text }),
    Object.values(lists),
  ];
}

export function namesFrom(form) {
  const typed = (colour) => form.get(colour).trim();
  const name = (colour) => {
    const isHidden = form.get("mode") === "singles" && COLOURS.indexOf(colour) >= 2;
    return isHidden ? typed(partner(colour)) || typed(colour) : typed(colour) || typed(partner(colour));
  };
  return {
    players: Object.fromEntries(COLOURS.map((colour) => [colour, name(colour)])),
    match: form.get("match").trim(),
  };
}
