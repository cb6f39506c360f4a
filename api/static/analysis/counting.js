// @ts-check
// The rules' count of a position, for pages that have no server to ask.

import { COLOURS, SIDES, pointsText } from "../lib/words.js";

/** @typedef {import("./changes.js").Position} Position */

/** @type {Record<string, number>} */
const TIDDLIES_FOR = { potted: 3, free: 1 };
// In sixths, since two, three or four colours may share their places.
const SIXTHS_FOR_PLACE = [24, 12, 6, 0];
const WINKS_PER_COLOUR = 6;

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/**
 * @template T
 * @param {(colour: string) => T} value
 */
const byColour = (value) => Object.fromEntries(COLOURS.map((colour) => [colour, value(colour)]));

/** @param {number} sixths */
function fraction(sixths) {
  const bottom = [1, 2, 3].find((each) => (sixths * each) % 6 === 0) ?? 6;
  return bottom === 1 ? String(sixths / 6) : `${(sixths * bottom) / 6}/${bottom}`;
}

/** @param {Position} position */
export const pottedOut = ({ winks }) =>
  COLOURS.filter(
    (colour) => winks.filter((wink) => wink.colour === colour && wink.state === "potted").length >= WINKS_PER_COLOUR,
  );

/**
 * As the server writes them. After a pot-out there are no points, since the order of finishing decides.
 * @param {Position} position
 */
export function counted(position) {
  const tiddlies = byColour((colour) =>
    sum(position.winks.filter((wink) => wink.colour === colour).map(({ state }) => TIDDLIES_FOR[state] ?? 0)),
  );
  if (pottedOut(position).length) return { tiddlies, points: null, score: null };
  const ranked = COLOURS.map((colour) => tiddlies[colour]);
  const sixths = byColour((colour) => {
    const above = ranked.filter((count) => count > tiddlies[colour]).length;
    const level = ranked.filter((count) => count === tiddlies[colour]).length;
    return sum(SIXTHS_FOR_PLACE.slice(above, above + level)) / level;
  });
  const [home, away] = Object.values(SIDES).map((colours) => fraction(sum(colours.map((colour) => sixths[colour]))));
  const score = { blue_red: home, green_yellow: away, text: `${pointsText(home)}–${pointsText(away)}` };
  return { tiddlies, points: byColour((colour) => fraction(sixths[colour])), score };
}
