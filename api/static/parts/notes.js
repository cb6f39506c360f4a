// @ts-check
// A note on a shot: how it shows, and the scorer's form for it.

import { h } from "../lib/dom.js";
import { ask, field, hint, tick } from "../lib/forms.js";
import { write } from "../lib/server.js";

/** @typedef {import("winkeye-api").components["schemas"]} Schemas */

const LONGEST_NOTE = 200;

/** @param {Schemas["Note"] | null | undefined} note */
export const starOf = (note) => note?.star && h("span", { class: "star", role: "img", "aria-label": "Starred" }, " ★");

/** @param {Schemas["Note"] | null | undefined} note */
export const textOf = (note) => note?.text && h("em", { class: "remark", dir: "auto" }, note.text);

/**
 * It names its shot, so play may go on while it is typed.
 * @param {number} game
 * @param {Schemas["Step"]} step
 * @param {() => unknown} reload
 */
export function askForNote(game, { event, shot, text, note }, reload) {
  ask({
    title: shot ? `A note on shot ${shot.number}` : "A note",
    fields: [
      h("p", {}, text),
      field("One line", { name: "text", value: note?.text, maxlength: LONGEST_NOTE, autocomplete: "off" }),
      tick("Star it", { name: "star", checked: note?.star }),
      hint("Everyone can read it. To remove it, clear both."),
    ],
    verb: "Save",
    async submit(/** @type {FormData} */ form) {
      await write("PUT", `/api/games/${game}/notes/${event}`, { text: form.get("text"), star: form.has("star") });
      await reload();
    },
  });
}
