// @ts-check
// Saving the position on show as a diagram.

import { published } from "../lib/addresses.js";
import { button } from "../lib/dom.js";
import { download } from "../lib/download.js";
import { ask, radios } from "../lib/forms.js";
import { Refusal } from "../lib/server.js";
import { sideName } from "../lib/words.js";
import { downloadDrawing } from "../mat/export.js";

/**
 * @typedef {import("./board.js").Board} Board
 * @typedef {import("winkeye-api").components["schemas"]["Step"]} Step
 * @typedef {{game: number, step: Step} | null | undefined} Moment
 */

/** @type {[legend: string, name: string, options: string[][]][]} */
const CHOICES = [
  ["Show", "crop", [["play", "The play"], ["mat", "The whole mat"]]],
  ["Style", "style", [["colour", "Colour"], ["print", "Black and white"]]],
  ["File", "kind", [["png", "PNG"], ["svg", "SVG"]]],
];

/**
 * @param {Board} board
 * @param {() => Moment} moment The game's step that is on show, if the position is of a game.
 */
export function saveDiagram(board, moment = () => null) {
  const save = () => (published ? saveWhatShows(board, moment()) : askForDiagram(board.standing, moment()));
  return button("Save diagram", save, { class: "quiet" });
}

/** @type {(standing: {position: object, mat?: object}, moment: Moment) => void} */
function askForDiagram({ position, mat }, moment) {
  /** @param {FormData} form */
  const submit = async (form) => {
    const [crop, style, kind] = CHOICES.map(([, name]) => String(form.get(name)));
    const file = `diagram.${kind}?crop=${crop}&style=${style}`;
    const { winks, squops, doubts, whole_mat } = /** @type {Record<string, unknown>} */ (position);
    const body = JSON.stringify({ reading: { winks, squops, doubts, whole_mat }, mat });
    const asked = moment
      ? fetch(`/api/games/${moment.game}/${file}&event=${moment.step.event}`)
      : fetch(`/api/score/${file}`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
    const reply = await asked.catch(() => {
      throw new Refusal("offline", "The server didn’t answer. Check your Wi-Fi, then try again.");
    });
    if (!reply.ok) throw new Error((await reply.json()).error.message);
    const name = moment?.step.shot ? `game-${moment.game}-shot-${moment.step.shot.number}` : "position";
    download(`winkeye-${name}.${kind}`, await reply.blob());
  };
  const fields = CHOICES.map(([legend, name, options]) => radios(legend, name, options, options[0][0]));
  ask({ title: "A diagram, 8 cm wide", fields, verb: "Save", submit });
}

/** @type {(board: Board, moment: Moment) => void} */
function saveWhatShows({ standing, mat }, moment) {
  const { players, score, caption, warning, veil } = standing;
  const sides = [sideName("blue_red", players), score?.text ?? "v", sideName("green_yellow", players)].join(" ");
  const step = moment?.step;
  downloadDrawing(standing, mat.frame, [
    `${sides} (${[caption, warning, veil].filter(Boolean).join("; ")})`,
    step?.shot && `Shot ${step.shot.number}: ${step.text}${step.note?.star ? " ★" : ""}`,
    step?.note?.text,
  ]);
}
