// @ts-check
// The winks that have no place on the mat yet. Those that are alike share a button.

import { button, h } from "../lib/dom.js";
import { capital, stateName } from "../lib/words.js";
import { chip } from "../mat/wink.js";

/** @typedef {import("winkeye-api").components["schemas"]["Wink"]} Wink */

/**
 * @param {Wink[]} winks
 * @param {string | null} selected
 * @param {(id: string) => void} take
 */
export function tray(winks, selected, take) {
  const waiting = ["unseen", "unplayed"].flatMap((state) => winks.filter((wink) => wink.state === state));
  /** @param {Wink} wink */
  const alike = ({ state, colour, size }) =>
    waiting.filter((each) => each.state === state && each.colour === colour && each.size === size);
  /** @param {Wink} wink */
  const entry = (wink) => {
    const [group, isUnseen] = [alike(wink), wink.state === "unseen"];
    const label = [chip(wink.colour, { guessed: isUnseen }), h("small", {}, group.length, isUnseen && "?")];
    return button(label, () => take(wink.id), {
      class: wink.size,
      "data-key": `tray-${wink.id}`,
      "aria-label": `${capital(stateName(wink))}: ${group.length} ${wink.size} ${wink.colour}`,
      "aria-pressed": String(group.some(({ id }) => id === selected)),
    });
  };
  return waiting.filter((wink) => alike(wink)[0] === wink).map(entry);
}
