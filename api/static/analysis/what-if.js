// @ts-check
// What a wink is worth: the counts if it were potted or squopped and nothing else moved. It says nothing of the chances.

import { capital } from "../lib/words.js";
import { whatChanged } from "../lib/news.js";
import { potted, squopped } from "./changes.js";
import { counted, pottedOut } from "./counting.js";

/**
 * @param {import("./changes.js").Position} position
 * @param {import("./changes.js").Wink} wink
 * @returns {[title: string, words: string][]}
 */
export function whatIf(position, wink) {
  if (pottedOut(position).length || wink.state === "potted" || wink.state === "unseen") return [];
  const now = counted(position);
  /** @param {import("./changes.js").Position} then */
  const outcome = (then) => {
    const { tiddlies, score } = counted(then);
    if (!score) return `${capital(wink.colour)} pots out.`;
    return whatChanged(now, { tiddlies, score }) + (score.text === now.score?.text ? ` Still ${score.text}.` : "");
  };
  /** @type {[string, string]} */
  const ifPotted = ["If potted", outcome(potted(position, wink))];
  return wink.state === "free" ? [ifPotted, ["If squopped", outcome(squopped(position, wink))]] : [ifPotted];
}
