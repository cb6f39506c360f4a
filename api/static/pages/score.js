// Scoring one photo.

import { button, fill, h, panel } from "../lib/dom.js";
import { ask, hint, matField } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { session } from "../lib/session.js";
import { advice } from "../reading/advice.js";
import { Board } from "../parts/board.js";
import { Editor } from "../reading/editor.js";
import { header } from "../parts/header.js";
import { enlarged, markedPhoto } from "../reading/photo.js";
import { Questions } from "../reading/questions.js";
import { ScoredPhoto } from "../reading/scored-photo.js";
import { countsEveryWink, ofReading } from "../parts/standing.js";
import { alarm } from "../parts/status.js";
import { askForCorners, sendPhoto } from "../reading/upload.js";
import { finishingFields, finishingFrom } from "../scorer/fields.js";

let scored = await ScoredPhoto.recall();
let failed = null;
let choosing = !scored;

const changing =
  (work) =>
  async (...given) => {
    await work(...given);
    draw();
  };
const takeBack = () => problem.attempt(changing(() => scored.takeBack()));
const edit = (open) => changing(() => editor.toggle(open));

const [board, problem, retry] = [new Board(), new Problem(), h("div", { class: "row" })];
const editorButtons = h("div", { class: "row" });
const editor = new Editor(
  board,
  changing((change) => scored.edit(change)),
  editorButtons,
);
const questions = new Questions(
  (doubt) => enlarged(scored.photo, scored.reading, doubt),
  changing((index, picks) => scored.answer(index, picks)),
  edit(true),
  changing(({ event }) => scored.takeBack(event)),
);
const calls = h("section", { class: "panel calls" });
const matSize = matField(scored?.typedMat);
const [verdict, actions, photo] = [h("section", { class: "state-of-play" }), h("div", { class: "stack" }), h("div")];
board.onshow = () => fill(photo, markedPhoto(scored.photo, scored.reading, board.selected));
const progress = h("p", { class: "progress", role: "status" });

const chooser = (label, attributes, style) =>
  h(
    "label",
    { class: `button ${style}` },
    label,
    h("input", { type: "file", class: "unseen", onchange: chosen, ...attributes }),
  );
const start = h(
  "main",
  { class: "start" },
  h("h2", {}, "Photograph the mat, get the score"),
  advice(),
  session.may_upload
    ? h(
        "div",
        { class: "row choosers" },
        chooser("Take a photo", { accept: "image/*", capture: "environment" }, "primary"),
        chooser("Choose a photo", { accept: "image/*,.heic" }, ""),
      )
    : alarm("On this server, only the scorer may send photos. Ask the scorer, or open the scorer’s link."),
  session.may_upload && matSize,
  progress,
  retry,
  hint("The server keeps no copy of the photo."),
);
const result = h(
  "main",
  { class: "board" },
  board.scores,
  h("div", { class: "play" }, verdict, board.stage),
  h(
    "aside",
    {},
    questions.element,
    calls,
    questions.given,
    editor.element,
    h("section", { class: "panel controls" }, actions),
    panel("seen", "What was seen", photo, hint("Tap a wink in the drawing to see it enlarged here.")),
    board.piles,
  ),
);
document.body.replaceChildren(header("Score a photo"), h("div", { class: "alarms" }, problem.element), start, result);
draw();

function chosen({ target }) {
  const [file] = target.files;
  target.value = "";
  if (file) upload(file);
}

async function read(form, cancelled) {
  scored = await ScoredPhoto.read(form, cancelled);
  [choosing, failed] = [false, null];
  questions.show([]);
  board.selected = null;
  draw();
  board.mat.look(null, false);
  scrollTo(0, 0);
}

async function upload(file) {
  fill(progress, "Reading the photo…");
  start.inert = true;
  const mat = matSize.querySelector("input").value.trim();
  failed = (await problem.attempt(() => sendPhoto(file, read, { mat }))) ? null : file;
  start.inert = false;
  fill(progress);
  draw();
}

function markCorners() {
  const warning = scored.isChanged && "Reading the mat again drops your answers and corrections. Cancel keeps them.";
  return problem.attempt(() => askForCorners(scored.original, read, { mat: scored.typedMat, warning }));
}

function askForTheOrder() {
  ask({
    title: "The pot-out",
    fields: [finishingFields(true), hint("Go on until both colours of one side have finished.")],
    verb: "Give the score",
    submit: changing((form) => scored.finish(finishingFrom(form))),
  });
}

function choose(isChoosing) {
  [choosing, failed] = [isChoosing, null];
  problem.show("");
  draw();
}

function draw() {
  [start.hidden, result.hidden] = [!choosing, choosing];
  fill(
    retry,
    failed && button("Try that photo again", () => upload(failed)),
    scored && button("Back to the last photo", () => choose(false)),
  );
  if (choosing) return;
  const { reading } = scored;
  const undo = () => button("Take back a change", takeBack, { disabled: !scored.isChanged });
  board.show(ofReading(reading, scored.photo.mat));
  questions.show(reading.doubts, scored.answers);
  const call = (words, label, act) => [h("h3", {}, words), button(label, act, { class: "primary" })];
  fill(
    calls,
    !reading.score &&
      !reading.result &&
      call("A colour has potted out, so the order of finishing decides.", "Give the order", askForTheOrder),
    !scored.photo.mat &&
      !reading.whole_mat &&
      call("This was read as a close-up. Are all four corners in it?", "It shows the whole mat", markCorners),
  );
  fill(verdict, h("p", { role: "status" }, verdictOn(reading)));
  fill(editorButtons, undo(), button("Done", edit(false), { class: "primary" }));
  fill(
    actions,
    !scored.isKept && alarm("This browser can’t keep the photo, so a reload would lose your answers."),
    h("div", { class: "pair" }, button("Correct the winks", edit(true)), undo()),
    h(
      "div",
      { class: "pair" },
      button("Mark the corners", markCorners),
      button("Another photo", () => choose(true), { class: "primary" }),
    ),
    h(
      "div",
      { class: "row" },
      button("Save drawing", () => board.saveDrawing(), { class: "quiet" }),
      button("Save a report of a misreading", () => problem.attempt(() => scored.downloadReport()), { class: "quiet" }),
    ),
  );
}

function verdictOn(reading) {
  const { doubts, certain } = reading;
  if (!countsEveryWink(reading))
    return "Not every wink is in this close-up. For the score, correct the winks to say where the rest are.";
  if (doubts.length) return "Counts marked “?” are best guesses until the questions are answered.";
  return certain
    ? "All 24 winks are accounted for. Check the drawing against the mat."
    : "Some winks weren’t seen. Correct the winks to say where they are.";
}
