// Publishing the static site.

import { button, fill, h, panel } from "../lib/dom.js";
import { ask, field, hint, tick } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { alarm } from "../parts/status.js";
import { change, desk } from "./requests.js";

const [news, buttons, problem] = [
  h("div", { class: "stack", role: "status" }),
  h("div", { class: "row" }),
  new Problem(),
];
const stop = () => problem.attempt(() => change("DELETE", "/publishing"));

export const element = panel(
  "publishing",
  "Publish",
  hint("Save the results, players and replays as a folder of pages, to put on any web host."),
  news,
  problem.element,
  buttons,
);

export function draw({ publishing: { stage, news: words, folder } }) {
  const where = hint("In ", h("code", {}, folder));
  fill(
    news,
    {
      working: [h("progress", { "aria-label": "Publishing" }), where],
      watching: h("p", {}, words),
      done: [h("p", {}, words), where],
      failed: alarm(words),
    }[stage],
  );
  fill(buttons, ["working", "watching"].includes(stage) ? button("Stop publishing", stop) : button("Publish", askHow));
}

function askHow() {
  const { folder, pictures, watch } = desk.state.publishing;
  ask({
    title: "Publish",
    fields: [
      field("Folder on the laptop", { name: "folder", value: folder, required: true, autocapitalize: "none" }),
      hint("Choose one that your web host syncs, or upload it afterwards. It shows players’ names to anyone."),
      tick("Keep it up to date, with the live tables", { name: "watch", checked: watch }),
      tick("Include pictures of the mat, in which hands may show", { name: "pictures", checked: pictures }),
    ],
    verb: "Publish",
    submit: (form) =>
      change("PUT", "/publishing", {
        folder: form.get("folder"),
        watch: form.has("watch"),
        pictures: form.has("pictures"),
      }),
  });
}
