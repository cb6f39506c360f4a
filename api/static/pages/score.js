// Scoring one photo.

import { analysisOf } from "../analysis/link.js";
import { button, fill, h, panel } from "../lib/dom.js";
import { ask, hint, matField } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { photoForm } from "../lib/server.js";
import { session } from "../lib/session.js";
import { singly } from "../lib/taps.js";
import { when } from "../lib/words.js";
import { advice } from "../reading/advice.js";
import { Board } from "../parts/board.js";
import { Editor } from "../reading/editor.js";
import { saveDiagram } from "../parts/diagram.js";
import { header, link } from "../parts/header.js";
import { ADD_A_PHOTO, HOW_TO_ADD, wantsAPhoto, withPhotos } from "../reading/more-photos.js";
import { whatChanged } from "../lib/news.js";
import { enlarged, markedPhoto } from "../reading/photo.js";
import { Questions } from "../reading/questions.js";
import { ScoredPhoto } from "../reading/scored-photo.js";
import { Screens } from "../reading/screens.js";
import { typedCounts } from "../reading/typed-counts.js";
import { countsEveryWink, ofReading } from "../parts/standing.js";
import { alarm } from "../parts/status.js";
import { askForCorners, sendPhoto } from "../reading/upload.js";
import { finishingFields, finishingFrom } from "../scorer/fields.js";

let scored = await ScoredPhoto.recall();
let failed = null;
/** The photo on show isn't one that has just been sent. */
let isOld = true;
let sending = null;

const screens = new Screens(scored ? "result" : "start", () => {
  sending?.abort();
  isOld ||= screens.shown === "start";
  failed = null;
  problem.show("");
  fill(news);
  draw();
});

const changing =
  (work) =>
  async (...given) => {
    await work(...given);
    draw();
  };
/** Outside the editor, which says for itself what has changed. */
const reported =
  (work) =>
  async (...given) => {
    const before = board.standing;
    await changing(work)(...given);
    fill(news, whatChanged(before, board.standing));
  };
const openEditor = () => screens.go("editor");

const [board, problem, retry] = [new Board(), new Problem(), h("div", { class: "row" })];
const [editorButtons, news] = [h("div", { class: "row steps" }), h("p", { class: "worked", role: "status" })];
const editor = new Editor(
  board,
  {
    apply: changing((change) => scored.edit(change)),
    undo: changing(() => scored.takeBack()),
    redo: changing(() => scored.redo()),
  },
  editorButtons,
);
const questions = new Questions(
  (doubt, _, choice) => enlarged(scored.photo, scored.reading, doubt, choice),
  reported((index, picks) => scored.answer(index, picks)),
  openEditor,
  reported(({ event }) => scored.takeBack(event)),
  board.scores,
);
const calls = h("section", { class: "panel calls" });
const matSize = matField(scored?.typedMat);
const [said, actions, photo] = [h("p", { role: "status" }), h("div", { class: "stack" }), h("div")];
const verdict = h("section", { class: "state-of-play" }, news, said);
board.ondraw = () => fill(photo, markedPhoto(scored.photo, scored.reading, board.selected));
const [progress, age] = [h("div", { class: "row sending" }), h("p", { class: "age" })];
const choosers = h("div", { class: "row choosers" });

const chooser = (label, attributes, style, send = upload) =>
  h(
    "label",
    { class: `button ${style}` },
    label,
    h("input", { type: "file", class: "unseen", onchange: (event) => chosen(event, send), ...attributes }),
  );
const start = h(
  "main",
  { class: "start" },
  h("h2", {}, "Photograph the mat, get the score"),
  advice(),
  session.may_upload
    ? fill(
        choosers,
        chooser("Take a photo", { accept: "image/*", capture: "environment" }, "primary"),
        chooser("Choose a photo", { accept: "image/*,.heic" }, ""),
      )
    : alarm("On this server, only the scorer may send photos. Ask the scorer, or open the scorer’s link."),
  session.may_upload && matSize,
  retry,
  hint("The server keeps no copy of the photo."),
  typedCounts(),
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
document.body.replaceChildren(header("Score a photo"), h("div", { class: "alarms" }, problem.element, age), progress, start, result);
draw();

function chosen({ target }, send) {
  const [file] = target.files;
  target.value = "";
  if (file) send(file);
}

async function read(form, cancelled) {
  scored = await ScoredPhoto.read(form, cancelled);
  [sending, isOld] = [null, false];
  questions.show([]);
  board.selected = null;
  screens.go("result");
  fill(news, scored.others.length > 0 && `${scored.others.length + 1} photos were read as one.`);
  board.mat.look(null, false);
  scrollTo(0, 0);
}

/** Says whether it failed. `work` takes a signal that the player has given up. */
async function waitFor(words, work) {
  const { signal } = (sending = new AbortController());
  fill(
    progress,
    h("p", { class: "progress", role: "status" }, words),
    button("Cancel", () => sending?.abort()),
  );
  choosers.inert = retry.inert = result.inert = true;
  const isOver = await problem.attempt(() => work(signal).catch((error) => signal.aborted || Promise.reject(error)));
  choosers.inert = retry.inert = result.inert = false;
  sending = null;
  fill(progress);
  return !isOver;
}

async function upload(file) {
  const mat = matSize.querySelector("input").value.trim();
  const hasFailed = await waitFor("Reading the photo…", (cancelled) => sendPhoto(file, read, { mat, cancelled }));
  failed = hasFailed ? file : null;
  draw();
}

function addPhoto(file) {
  const form = withPhotos(photoForm(scored.original, scored.corners, scored.typedMat), ...scored.others, file);
  if (!scored.isChanged) return waitFor("Reading the photos together…", (cancelled) => read(form, cancelled));
  ask({
    title: "Read the photos together?",
    fields: alarm("That drops your answers and corrections. Cancel keeps them."),
    verb: "Read them",
    submit: (_, cancelled) => read(form, cancelled),
  });
}

function markCorners() {
  const lost = scored.isChanged ? "your answers and corrections" : scored.others.length > 0 && "the photos that you added";
  const warning = lost && `Reading the mat again drops ${lost}. Cancel keeps them.`;
  return problem.attempt(() => askForCorners(scored.original, read, { mat: scored.typedMat, warning }));
}

function askForTheOrder() {
  ask({
    title: "The pot-out",
    fields: finishingFields(true),
    verb: "Give the score",
    submit: reported((form) => scored.finish(finishingFrom(form))),
  });
}

function draw() {
  const choosing = !scored || screens.shown === "start";
  [start.hidden, result.hidden] = [!choosing, choosing];
  fill(
    retry,
    failed && button("Try that photo again", () => upload(failed)),
    scored && button("Back to the last photo", () => screens.returnTo("result")),
  );
  fill(age, !choosing && isOld && `This is an earlier photo${scored.sentAt ? `, sent at ${when(scored.sentAt)}` : ""}.`);
  if (!choosing) drawResult();
  if (editor.isOpen !== (!choosing && screens.shown === "editor")) editor.toggle(!editor.isOpen);
}

function drawResult() {
  const { reading } = scored;
  const step = (label, work, can) =>
    button(label, () => singly(() => problem.attempt(reported(work))), { disabled: !can });
  board.show(ofReading(reading, scored.photo.mat));
  questions.show(reading.doubts, scored.answers);
  const call = (words, label, act) => [h("h3", {}, words), button(label, act, { class: "primary" })];
  fill(
    calls,
    reading.result?.rests_on_position && button("Give the order again", askForTheOrder),
    !reading.score &&
      !reading.result &&
      call("A colour has potted out, so the order of finishing decides.", "Give the order", askForTheOrder),
    !scored.photo.mat &&
      !reading.whole_mat &&
      call("This was read as a close-up. Are all four corners in it?", "It shows the whole mat", markCorners),
    session.may_upload &&
      wantsAPhoto(reading, scored.others.length + 1) && [
        chooser(ADD_A_PHOTO, { accept: "image/*,.heic" }, "", addPhoto),
        hint(HOW_TO_ADD),
      ],
  );
  fill(said, verdictOn(reading));
  fill(
    editorButtons,
    editor.stepButtons(scored.isChanged, scored.canRedo),
    button("Done", () => singly(() => screens.returnTo("result")), { class: "primary" }),
  );
  fill(
    actions,
    !scored.isKept && alarm("This browser can’t keep the photo, so a reload would lose your answers."),
    button("Correct the winks", openEditor),
    h(
      "div",
      { class: "pair" },
      step("Take back a change", () => scored.takeBack(), scored.isChanged),
      step("Redo", () => scored.redo(), scored.canRedo),
    ),
    h(
      "div",
      { class: "pair" },
      button("Mark the corners", markCorners),
      button("Another photo", () => screens.go("start"), { class: "primary" }),
    ),
    h(
      "div",
      { class: "row" },
      link(analysisOf(board.standing), "Try a shot", { class: "button quiet" }),
      saveDiagram(board),
      button("Save a report of a misreading", () => problem.attempt(() => scored.downloadReport()), { class: "quiet" }),
    ),
  );
}

function verdictOn(reading) {
  const { doubts, certain } = reading;
  if (!countsEveryWink(reading))
    return "Not every wink is in this close-up. For the score, correct the winks to say where the rest are.";
  if (reading.result?.rests_on_position)
    return "Neither side finished, so the colours that you didn’t list are ranked by their tiddlies. If play went on, give the order again.";
  if (doubts.some((doubt) => doubt.changes_points !== false)) return null;
  if (doubts.length) return "Counts marked “?” are best guesses until the questions are answered.";
  return certain
    ? "All 24 winks are accounted for. Check the drawing against the mat."
    : "Some winks weren’t seen. Correct the winks to say where they are.";
}
