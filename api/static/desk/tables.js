// The tables in use, each with its camera.

import { button, fill, h, panel } from "../lib/dom.js";
import { ask, hint } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { singly } from "../lib/taps.js";
import { sideName } from "../lib/words.js";
import { link } from "../parts/header.js";
import { tag } from "./parts.js";
import { change, desk } from "./requests.js";

const [list, problem] = [h("ul", { class: "desk-tables" }), new Problem()];
const add = () => singly(() => problem.attempt(() => change("PUT", `/tables/${desk.state.next_table}`)));

export const element = panel("tables", "Tables", list, problem.element, h("div", {}, button("Add a table", add)));

export const draw = ({ tables }) => fill(list, tables.map(row));

function row({ table, players, in_play: inPlay, camera, trouble, paused_by_restart: isPaused }) {
  const sides =
    Object.keys(players).length && `${sideName("blue_red", players)} v ${sideName("green_yellow", players)}`;
  return h(
    "li",
    { "aria-label": `Table ${table}` },
    h(
      "div",
      {},
      h("h3", { class: "row" }, `Table ${table}`, cameraTag(camera), inPlay && tag("plain", "In play")),
      sides ? h("p", {}, sides) : null,
      hint(camera ? `${camera.label}. ${camera.trouble ?? camera.status}` : "It takes photos and typed results."),
      isPaused && h("p", { class: "alarm" }, "Its clock was paused when winkeye stopped. Open the table to resume it."),
      trouble && h("p", { class: "alarm" }, trouble),
    ),
    h(
      "div",
      { class: "row" },
      link(`/tables/${table}`, "Open", { "data-key": `open ${table}` }),
      link(`/tables/${table}/setup`, camera ? "Camera" : "Choose a camera", { "data-key": `camera ${table}` }),
      button("Retire", () => retire(table), { class: "quiet", "data-key": `retire ${table}` }),
    ),
  );
}

function cameraTag(camera) {
  if (!camera) return tag("plain", "No camera");
  if (camera.sees_mat) return tag("live", "Live");
  return camera.state === "offline" ? tag("fault", "Camera offline") : tag("doubt", "Not live");
}

function retire(table) {
  const inPlay = desk.state.tables.find((each) => each.table === table)?.in_play;
  ask({
    title: `Retire table ${table}?`,
    fields: [
      inPlay && h("p", { class: "alarm" }, "A game is in play there. Its clock will be paused."),
      hint("It leaves the pages, and lets go of its camera. Its games stay, with their pictures of the mat hidden. “Add a table” brings it back."),
    ],
    verb: "Retire it",
    submit: () => change("DELETE", `/tables/${table}`),
  });
}
