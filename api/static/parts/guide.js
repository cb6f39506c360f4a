// @ts-check
// One screen for someone who has never played.

import { button, h } from "../lib/dom.js";
import { COLOURS } from "../lib/words.js";
import { chip } from "../mat/wink.js";

export const guideButton = () => button("How to read this", openGuide, { class: "quiet to-guide" });

/** @type {(sign: unknown, words: string) => unknown[]} */
const entry = (sign, words) => [h("dt", {}, sign), h("dd", {}, words)];

function openGuide() {
  const dialog = h(
    "dialog",
    { class: "guide", "aria-label": "How to read this", onclose: () => dialog.remove() },
    h("h2", {}, "How to read this"),
    h(
      "p",
      {},
      "Blue and red play green and yellow, with six winks each. In turn, they flick a wink at the pot, or on to " +
        "another wink. A covered wink is “squopped”, and can’t be played.",
    ),
    h(
      "p",
      {},
      "A potted wink is worth 3 tiddlies, and an uncovered one in play 1. When time and five more rounds are up, the " +
        "colours are ranked by tiddlies for 4, 2, 1 and 0 points. Ties share. Partners add theirs, so a score adds to 7.",
    ),
    h(
      "dl",
      {},
      entry(
        COLOURS.map((colour) => chip(colour)),
        "Winks. Tap one to see what it is worth.",
      ),
      entry(chip("green", { squopped: true }), "Striped: squopped."),
      entry(chip("green", { guessed: true }), "Dashed: its place is a guess."),
      entry("⋯", "The last shot’s path. A dark tab at the edge points to a wink beyond it."),
      entry(h("span", { "data-doubt": true }, "?"), "In doubt, until the scorer settles it."),
      entry(h("span", { class: "star" }, "★"), "A shot that the scorer starred."),
      entry("◆", "A turning point, on the chart."),
      entry("6*–1*", "A pot-out: one colour potted all six. Places then go by order of finishing, and its side takes a point from the other."),
    ),
    h("div", { class: "row end" }, button("Close", () => dialog.close(), { class: "primary" })),
  );
  document.body.append(dialog);
  dialog.showModal();
  dialog.scrollTop = 0;
}
