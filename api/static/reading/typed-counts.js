// @ts-check
// The score from four counts of tiddlies, for players who have counted by eye.

import { fill, h } from "../lib/dom.js";
import { field, hint } from "../lib/forms.js";
import { post } from "../lib/server.js";
import { COLOURS, capital, sideName } from "../lib/words.js";
import { chip } from "../mat/wink.js";

export function typedCounts() {
  const worked = h("p", { class: "worked", role: "status" });
  const inputs = COLOURS.map((name) =>
    field([chip(name)], { name, type: "number", min: 0, inputmode: "numeric", "aria-label": `${capital(name)}’s tiddlies` }),
  );
  let asked = 0;

  /** @param {Event} event */
  async function work(event) {
    event.preventDefault();
    const [typed, turn] = [[...new FormData(form)], (asked += 1)];
    fill(worked);
    if (typed.some(([, count]) => count === "")) return;
    const words = form.checkValidity() ? await scoreOf(typed) : "Each count is a whole number, from 0.";
    if (turn === asked) fill(worked, words);
  }

  const form = h(
    "form",
    { class: "typed-counts", oninput: work, onsubmit: work },
    h("fieldset", {}, h("legend", {}, "Or type each colour’s tiddlies"), h("div", { class: "four" }, inputs)),
    worked,
    hint("Count 3 for each wink in the pot, and 1 for each that is played and not squopped."),
  );
  return form;
}

/** @param {[string, FormDataEntryValue][]} typed */
async function scoreOf(typed) {
  const tiddlies = Object.fromEntries(typed.map(([colour, count]) => [colour, Number(count)]));
  try {
    const { text } = await post("/api/score/result", { tiddlies });
    return [sideName("blue_red"), " ", h("strong", {}, text), " ", sideName("green_yellow")];
  } catch (error) {
    return /** @type {Error} */ (error).message;
  }
}
