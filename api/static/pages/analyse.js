// @ts-check
// The analysis board. It changes no game: its position is in its address, and nowhere else.

import { changed } from "../analysis/changes.js";
import { counted } from "../analysis/counting.js";
import { fromFragment, toFragment } from "../analysis/link.js";
import { button, fill, h } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { setFragment } from "../lib/fragment.js";
import { singly } from "../lib/taps.js";
import { worth } from "../parts/inspector.js";
import { winkOf } from "../mat/piles.js";
import { Board } from "../parts/board.js";
import { saveDiagram } from "../parts/diagram.js";
import { guideButton } from "../parts/guide.js";
import { header, link } from "../parts/header.js";
import { Editor } from "../reading/editor.js";

/** @type {import("../analysis/link.js").Study[]} */
let line = [];
let at = 0;

const board = new Board();
const [damage, prospects, steps] = [h("div", { class: "alarms" }), h("div", { class: "prospects" }), h("div", { class: "row steps" })];
const edits = {
  /** @param {import("../analysis/changes.js").Change} change */
  apply(change) {
    const study = line[at];
    line = [...line.slice(0, at + 1), { ...study, position: changed(study.position, change, study.mat) }];
    goTo(at + 1);
  },
  undo: () => goTo(at - 1),
  redo: () => goTo(at + 1),
};
const editor = new Editor(board, edits, [prospects, steps], "Try a shot");
const tools = h(
  "section",
  { class: "panel controls" },
  hint("Nothing here changes a game. To share this position, copy the page’s address."),
  h(
    "div",
    { class: "pair" },
    button("Move winks", () => editor.toggle(true), { class: "primary" }),
    button("Start again", () => goTo(0)),
  ),
  h("nav", { class: "row" }, saveDiagram(board), guideButton()),
);
const main = h(
  "main",
  { class: "board watched" },
  board.scores,
  h("div", { class: "play" }, board.stage),
  h("aside", {}, editor.element, tools, board.piles),
);
document.body.replaceChildren(header("Analysis board"), damage, main);
board.ondraw = drawTools;
addEventListener("hashchange", openAddress);
openAddress();

function openAddress() {
  if (editor.isOpen) editor.toggle(false);
  try {
    [line, at] = [[fromFragment(location.hash.slice(1))], 0];
  } catch (error) {
    main.hidden = true;
    const words = /** @type {Error} */ (error).message;
    fill(damage, h("p", { class: "problem", role: "alert" }, words), link("/analyse", "Start from the opening"));
    return;
  }
  main.hidden = false;
  fill(damage);
  board.selected = null;
  draw();
  board.mat.look(null, false);
  editor.toggle(true);
}

/** @param {number} index */
function goTo(index) {
  at = Math.max(0, Math.min(index, line.length - 1));
  setFragment(toFragment(line[at]));
  draw();
}

function draw() {
  const { position, mat, isGuess } = line[at];
  const counts = counted(position);
  const isGuessed = isGuess || position.winks.some(({ state }) => state === "unseen");
  const caption = counts.score ? "If it ended like this" : "A pot-out: the order of finishing decides";
  board.show({ position, mat, ...counts, caption, scoreInDoubt: isGuessed, warning: isGuessed && "From a best guess" });
}

function drawTools() {
  const wink = board.selected && winkOf(board.standing.position, board.selected);
  fill(prospects, wink && worth(board.standing, wink));
  fill(
    steps,
    editor.stepButtons(at > 0, at < line.length - 1),
    button("Done", () => singly(() => editor.toggle(false)), { class: "primary" }),
  );
}
