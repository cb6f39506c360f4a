// @ts-check
// What an edit or an answer has just done to the counts and the score.

import { COLOURS, capital } from "./words.js";

/** @typedef {{tiddlies: Record<string, number> | null, score: {text: string} | null}} Counts */

/**
 * Such as "Blue 3 → 5. Score 4–3 → 5–2."
 * @param {Counts} before
 * @param {Counts} after
 */
export function whatChanged(before, after) {
  const [was, now] = [before.tiddlies ?? {}, after.tiddlies ?? {}];
  const counts = COLOURS.filter((colour) => was[colour] !== now[colour]).map(
    (colour) => `${capital(colour)} ${was[colour] ?? 0} → ${now[colour] ?? 0}`,
  );
  const scores = [before, after].map(({ score }) => score?.text ?? "none");
  const score = scores[0] === scores[1] ? "" : ` Score ${scores.join(" → ")}.`;
  return `${counts.join(", ") || "No count changed"}.${score}`;
}
