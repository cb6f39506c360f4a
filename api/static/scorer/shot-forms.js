// @ts-check
// The forms that rule on a shot or correct it, whether it is the last or an earlier one.

import { h } from "../lib/dom.js";
import { hint, menu, radios } from "../lib/forms.js";
import { capital, fromThePot, stateName, winkName } from "../lib/words.js";
import { colourChoice } from "./fields.js";

/**
 * @typedef {import("winkeye-api").components["schemas"]} Schemas
 * @typedef {(path: string, body: object) => Promise<unknown>} Post
 * @typedef {{title: string, fields: unknown[], verb: string, submit: (form: FormData, post: Post) => unknown}} Form
 */

/**
 * @param {Schemas["PlayedShot"]} shot
 * @param {boolean} isFollowed Something has happened since.
 * @returns {Form}
 */
export function rulingForm(shot, isFollowed) {
  const decisions = [
    ["accept", "Let it stand"],
    ["replay", "Replay it"],
  ];
  const later =
    "A replay takes back only what this shot moved. What came after it stands, as the same colours played it, so check whose turn it is.";
  return {
    title: `A foul on shot ${shot.number}`,
    fields: [h("p", {}, shot.commentary), radios("The opponents choose", "decision", decisions), isFollowed && hint(later)],
    verb: "Save the ruling",
    submit: (form, post) => post("events", { type: "ruling", event: shot.event, decision: form.get("decision") }),
  };
}

/**
 * @param {Schemas["PlayedShot"]} shot
 * @param {Schemas["Wink"][]} winks As the shot left them.
 * @param {Record<string, string>} players
 * @returns {Form}
 */
export function amendingForm(shot, winks, players) {
  const options = winks
    .filter((wink) => wink.state !== "potted")
    .map((wink) => [wink.id, `${capital(winkName(wink))}, ${wink.mm && wink.state !== "unplayed" ? fromThePot(wink) : stateName(wink)}`]);
  /** @param {string} id */
  const wentOff = (id) =>
    menu(id || !shot.off_mat.length ? "Went off the mat" : "Also went off", { name: "off" }, [["", "No wink"], ...options], id);
  return {
    title: `Shot ${shot.number}`,
    fields: [h("p", {}, shot.commentary), colourChoice("Played by", players, shot.colour), [...shot.off_mat, ""].map(wentOff)],
    verb: "Save",
    submit: (form, post) =>
      post("events", {
        type: "amend",
        event: shot.event,
        colour: form.get("colour"),
        off_mat: form.getAll("off").filter(Boolean),
      }),
  };
}
