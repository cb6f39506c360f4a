// A new tournament: the pasted entry list, what is understood of it, and the plan.

import { h, panel } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { write } from "../lib/server.js";
import { EntryPreview } from "./entry-preview.js";
import { planFields, planFrom } from "./plan-fields.js";

const TYPING_PAUSE_MS = 250;
const DRAFT = "winkeye-entrants";

export function entryForm(tables) {
  const problem = new Problem();
  const understood = new EntryPreview(() => ({ text: list.value, format: form.elements.format.value }));
  const placeholder = "Ann & Bo\nCy and Di\n\nor columns from a spreadsheet";
  const list = h("textarea", { rows: 10, required: true, placeholder, spellcheck: "false", oninput: typed });
  let [waiting, isMade] = [null, false];

  function typed() {
    sessionStorage.setItem(DRAFT, list.value);
    clearTimeout(waiting);
    waiting = setTimeout(() => understood.read().catch(() => {}), TYPING_PAUSE_MS);
  }

  async function create(fields) {
    const hasBeenSeen = understood.shownFor === list.value;
    const { entrants, handicaps, notes, mean_rating } = await understood.read();
    if (notes.length && !hasBeenSeen) throw new Error("Check what was understood, then press “Make the draw” again.");
    const { id } = await write("POST", "/api/tournaments", { ...planFrom(fields), entrants, handicaps, mean_rating });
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
    { onsubmit, onchange: ({ target }) => target.name === "format" && typed() },
    planFields({ tables }),
    h("label", { class: "field" }, h("span", {}, "Entrants"), list),
    hint("One player or pair on each line. In individual pairs, everyone enters alone and partners change each round."),
    understood.element,
    problem.element,
    h("button", { class: "primary" }, "Make the draw"),
  );
  return panel("new-tournament", "New tournament", form);
}
