// The desk: the organiser's page on the laptop.

import { button, fill, h } from "../lib/dom.js";
import { ask, hint } from "../lib/forms.js";
import { header, link } from "../parts/header.js";
import { alarm } from "../parts/status.js";
import * as backups from "./backups.js";
import * as demo from "./demo.js";
import * as imports from "./imports.js";
import { NOT_THE_SCORER } from "./parts.js";
import * as phones from "./phones.js";
import * as publishing from "./publishing.js";
import { change, desk, keepLooking } from "./requests.js";
import * as tables from "./tables.js";

const AWAKE = {
  kept: hint("The laptop is being kept awake. Plug it in, and leave its lid open."),
  not_needed: hint("The laptop will be kept awake during play. Plug it in, and leave its lid open."),
  failed: alarm("winkeye can’t keep this laptop awake. Turn off sleep in its power settings, or shots will be missed."),
};
const COLUMNS = [[tables, demo], [phones], [imports, publishing, backups]];

const [alarms, awake] = [h("div", { class: "alarms", role: "status" }), h("div")];
const stop = button("Stop", askToStop, { class: "button" });
const columns = COLUMNS.map((panels) =>
  h(
    "div",
    { class: "stack" },
    panels.map(({ element }) => element),
  ),
);
const main = h("main", { class: "desk", hidden: true }, columns);
let isStopped = false;

tables.element.append(awake);
document.body.replaceChildren(
  header("Desk", h("nav", { class: "about" }, link("/", "All tables"), link("/tournaments", "Tournaments"), stop)),
  alarms,
  main,
);
desk.onchange = draw;
keepLooking();

function draw() {
  const { state, failure } = desk;
  if (main.inert && !failure) isStopped = false;
  stop.hidden = main.inert = Boolean(failure);
  main.hidden = !state || failure?.code === "unauthorised" || Boolean(failure && isStopped);
  if (failure) return fill(alarms, alarm(whatIsWrong(failure)));
  fill(alarms, state.notices.map(alarm));
  fill(awake, AWAKE[state.awake].cloneNode(true));
  for (const { draw } of COLUMNS.flat()) draw(state);
}

function whatIsWrong({ code, message }) {
  if (code !== "offline") return code === "unauthorised" ? NOT_THE_SCORER : message;
  return isStopped
    ? "winkeye has stopped, and every game is saved. You can close this page."
    : "winkeye isn’t answering. If its window has been closed, start it again: the games come back, with their clocks paused.";
}

function askToStop() {
  const playing = desk.state.tables.filter((table) => table.in_play).map(({ table }) => table);
  const isImporting = desk.state.imports.some(({ stage }) => ["waiting", "reading"].includes(stage));
  ask({
    title: "Stop winkeye?",
    fields: [
      playing.length > 0 && alarm(`A game is in play at table ${playing.join(" and ")}. Its clock will be paused.`),
      isImporting && alarm("An import isn’t finished, and will have to be begun again."),
      hint("Every game is saved. The pages stop until you start winkeye again."),
    ],
    verb: "Stop winkeye",
    async submit() {
      await change("POST", "/stop");
      isStopped = true;
    },
  });
}
