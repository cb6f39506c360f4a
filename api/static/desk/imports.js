// Importing records and videos.

import { button, fill, h, panel } from "../lib/dom.js";
import { ask, hint, matField } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { link } from "../parts/header.js";
import { gameFields } from "../scorer/fields.js";
import { nameFields, namesFrom } from "../scorer/names.js";
import { fileButton, progressBar, tag } from "./parts.js";
import { change, show, upload } from "./requests.js";

const STAGES = {
  waiting: ["plain", "Waiting"],
  reading: ["live", "Reading"],
  done: ["final", "Done"],
  failed: ["fault", "Not imported"],
};

const [list, bar, problem] = [h("ul", { class: "stack" }), progressBar("Sending"), new Problem()];
const rows = new Map();

export const element = panel(
  "imports",
  "Import",
  hint("A game from another laptop’s record, or from a video filmed from above, counts like any other."),
  list,
  bar,
  problem.element,
  h("div", {}, fileButton("Import a record or a video", {}, chosen)),
);

/** Each row's bar is kept, so that its moving on can't swallow a tap on the button beside it. */
export function draw({ imports }) {
  for (const [id, { item }] of rows) {
    if (imports.some((job) => job.id === id)) continue;
    item.remove();
    rows.delete(id);
  }
  for (const job of imports) {
    if (!rows.has(job.id)) {
      const [words, progress] = [h("div", { class: "stack" }), progressBar("Reading")];
      rows.set(job.id, {
        words,
        progress,
        item: list.appendChild(h("li", { class: "import stack" }, words, progress)),
      });
    }
    const { words, progress } = rows.get(job.id);
    fill(words, about(job));
    progress.hidden = job.stage !== "reading";
    if (job.share !== null) progress.value = job.share;
  }
}

function about({ id, name, stage, games, notes }) {
  const drop = () => problem.attempt(() => change("DELETE", `/imports/${id}`));
  const verb = ["done", "failed"].includes(stage) ? "Clear" : "Cancel";
  return [
    h("div", { class: "row" }, h("b", {}, name), tag(...STAGES[stage]), button(verb, drop, { class: "quiet" })),
    notes.map((note) => h("p", {}, note)),
    h(
      "div",
      { class: "row" },
      games.map((game) => link(`/games/${game}`, `Game ${game}`)),
    ),
  ];
}

function chosen(file) {
  const { name } = file;
  if (/\.(jsonl?|txt)$/i.test(name)) return problem.attempt(() => upload("/imports", { name }, file, bar).then(show));
  const sending = progressBar("Sending");
  const game = gameFields({ mode: "pairs" });
  game.querySelector("[value='']").textContent = "It is in the video";
  ask({
    title: `Import ${name}`,
    fields: [game, nameFields({}), matField(), sending],
    verb: "Import the video",
    submit(form, cancelled) {
      const heading = { ...namesFrom(form), mode: form.get("mode"), first: form.get("first") || null };
      return upload(
        "/imports",
        { name, game: JSON.stringify(heading), mat: form.get("mat") },
        file,
        sending,
        cancelled,
      ).then(show);
    },
  });
}
