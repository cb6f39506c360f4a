// A new tournament: the pasted entry list, what is understood of it, and the plan.

import { fill, h, panel } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { post, write } from "../lib/server.js";
import { listed, plural, teamName } from "../lib/words.js";
import { alarm } from "../parts/status.js";
import { planFields, planFrom } from "./plan-fields.js";
import { grid, unhandicapped } from "./standings.js";

const TYPING_PAUSE_MS = 250;
const DRAFT = "winkeye-entrants";

export function entryForm(tables) {
  const [problem, understood] = [new Problem(), h("div", { class: "stack understood", "aria-live": "polite" })];
  const placeholder = "Ann & Bo\nCy and Di\n\nor columns from a spreadsheet";
  const list = h("textarea", { rows: 10, required: true, placeholder, spellcheck: "false", oninput: typed });
  let [waiting, shownFor, isMade] = [null, null, false];

  function typed() {
    sessionStorage.setItem(DRAFT, list.value);
    clearTimeout(waiting);
    waiting = setTimeout(() => read().catch(() => {}), TYPING_PAUSE_MS);
  }

  async function read() {
    const text = list.value;
    try {
      const entries = await post("/api/entrants", { text });
      if (text === list.value) fill(understood, preview(entries));
      shownFor = text;
      return entries;
    } catch (error) {
      if (text === list.value) fill(understood, text.trim() && alarm(error.message));
      throw error;
    }
  }

  async function create(form) {
    const hasBeenSeen = shownFor === list.value;
    const { entrants, handicaps, notes } = await read();
    if (notes.length && !hasBeenSeen) throw new Error("Check what was understood, then press “Make the draw” again.");
    const { id } = await write("POST", "/api/tournaments", { ...planFrom(form), entrants, handicaps });
    isMade = true;
    sessionStorage.removeItem(DRAFT);
    location.assign(`/tournaments/${id}`);
  }

  function onsubmit(event) {
    event.preventDefault();
    if (!isMade) problem.attempt(() => create(new FormData(event.target)));
  }

  addEventListener("pageshow", () => (isMade = false));
  if ((list.value = sessionStorage.getItem(DRAFT) ?? "")) typed();
  const form = h(
    "form",
    { onsubmit },
    planFields({ tables }),
    h("label", { class: "field" }, h("span", {}, "Entrants"), list),
    hint("One player or pair on each line. In individual pairs, everyone enters alone and partners change each round."),
    understood,
    problem.element,
    h("button", { class: "primary" }, "Make the draw"),
  );
  return panel("new-tournament", "New tournament", form);
}

function preview(entries) {
  const { entrants, doubled, notes } = entries;
  const handicaps = new Map(Object.entries(entries.handicaps));
  const figures = (names) => handicaps.size > 0 && names.map((name) => handicaps.get(name) ?? "none").join(" and ");
  const isPairs = entrants.every((names) => names.length === 2);
  return [
    h("h3", {}, `Understood: ${plural(entrants.length, isPairs ? "pair" : "entrant")}`),
    doubled.length > 0 && alarm(`Entered more than once: ${listed(doubled)}. Remove one, or add an initial.`),
    notes.map((note) => h("p", { class: "note" }, note)),
    unhandicapped(entries),
    h(
      "div",
      { class: "standings" },
      grid(
        "entrants",
        ["", "Entrant", handicaps.size > 0 && "Handicap"],
        entrants.map((names, n) => [n + 1, teamName(names), figures(names)]),
      ),
    ),
  ];
}
