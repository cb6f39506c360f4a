// The fields that say how a tournament, or its next stage, is played.

import { h } from "../lib/dom.js";
import { field, radios } from "../lib/forms.js";

export const FORMATS = { all_play_all: "All-play-all", individual_pairs: "Individual pairs", match: "Match" };

export function planFields({ name, format = "all_play_all", tables, limit_s: limit }) {
  const number = { type: "number", inputmode: "decimal" };
  return [
    field("Name", { name: "name", value: name, required: true, maxlength: 200, autocomplete: "off" }),
    radios("Format", "format", Object.entries(FORMATS), format),
    h(
      "div",
      { class: "pair" },
      h(
        "div",
        { class: "unless-match" },
        field("Tables", { ...number, name: "tables", value: tables, min: 1, max: 100, required: true }),
      ),
      h(
        "div",
        { class: "if-match pair" },
        field("Games", { ...number, name: "games", value: 7, min: 1, max: 99, required: true }),
        field("At table", { ...number, name: "table", value: 1, min: 1, max: 100, required: true }),
      ),
      field("Minutes a game", {
        ...number,
        name: "minutes",
        value: limit && limit / 60,
        min: 0.1,
        max: 1440,
        step: "any",
        placeholder: "As usual",
      }),
    ),
  ];
}

export function planFrom(form) {
  const [format, number] = [form.get("format"), (name) => Number(form.get(name))];
  return {
    name: form.get("name"),
    format,
    limit_s: number("minutes") * 60 || null,
    ...(format === "match" ? { games: number("games"), tables: [number("table")] } : { tables: number("tables") }),
  };
}
