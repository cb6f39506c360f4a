// @ts-check
// A position in an address's fragment: a version, the position, and a checksum, parted by full stops.
// Links are kept and passed on, so a later version must still read this one.

import { OPENING, equipment } from "../mat/equipment.js";
import { settled } from "./changes.js";

/**
 * @typedef {import("./changes.js").Position} Position
 * @typedef {{position: Position, mat: import("./changes.js").Mat, isGuess: boolean}} Study
 */

const VERSION = "1";
const STATES = ["unplayed", "free", "potted", "unseen"];
const FURTHEST_MM = 10_000;
const DAMAGED = "This link is damaged, or was cut short. Ask for it again, and copy all of it.";

/** @type {import("./changes.js").Wink[]} */
const SET = OPENING.winks;

/** @param {string} text */
const checksum = (text) => text.split("").reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 1_679_609, 7).toString(36);

/** @param {string} id */
const numberOf = (id) => SET.findIndex((wink) => wink.id === id);

/** @param {Study} study */
export function toFragment({ position, mat, isGuess }) {
  const winks = SET.map(({ id }) => {
    const { state = "unplayed", mm = null } = position.winks.find((wink) => wink.id === id) ?? {};
    const place = state === "potted" ? [] : (mm ?? []);
    return [STATES.indexOf(state === "squopped" ? "free" : state), ...place.map((at) => Math.round(at * 100) / 100)];
  });
  const squops = position.squops.map(({ over, under }) => [numberOf(over), numberOf(under)]);
  const json = JSON.stringify([[mat.length_mm, mat.width_mm], winks, squops, Number(isGuess)]);
  const text = btoa(json).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return [VERSION, text, checksum(text)].join(".");
}

/** @param {{position: Position, mat?: Study["mat"], ranges?: Record<string, number[]> | null, scoreInDoubt?: boolean}} standing */
export function analysisOf({ position, mat = equipment.mat, ranges, scoreInDoubt }) {
  const isGuess = Boolean(scoreInDoubt) || Object.values(ranges ?? {}).some(([least, most]) => least !== most);
  return `/analyse#${toFragment({ position, mat, isGuess })}`;
}

/**
 * With no fragment it is the opening. Throws an error whose message can be shown.
 * @param {string} fragment
 * @returns {Study}
 */
export function fromFragment(fragment) {
  if (!fragment) return { position: OPENING, mat: equipment.mat, isGuess: false };
  const [version, text = "", sum] = fragment.split(".");
  if (sum !== checksum(text)) throw new Error(DAMAGED);
  if (version !== VERSION) throw new Error("This link is from a later winkeye, or is damaged. Open it where it was made.");
  try {
    return studyIn(JSON.parse(atob(text.replaceAll("-", "+").replaceAll("_", "/"))));
  } catch (error) {
    throw new Error(DAMAGED, { cause: error });
  }
}

/** @param {number[]} numbers */
const isPoint = (numbers) => numbers.length === 2 && numbers.every((at) => Number.isFinite(at) && Math.abs(at) <= FURTHEST_MM);

/**
 * @param {[number[], number[][], number[][], number]} data
 * @returns {Study}
 */
function studyIn([size, given, pairs, isGuess]) {
  const isWhole =
    isPoint(size) &&
    Math.min(...size) > 0 &&
    given.length === SET.length &&
    given.every(([state, ...mm]) => Number.isInteger(state) && STATES[state] && (!mm.length || isPoint(mm))) &&
    pairs.every(([over, under]) => over !== under && SET[over]?.id && SET[under]?.id);
  if (!isWhole) throw new Error("It isn’t a position.");
  const winks = given.map(([state, ...mm], n) => Object.assign({}, SET[n], { state: STATES[state], mm: mm.length ? mm : null }));
  const squops = pairs.map(([over, under]) => ({ over: SET[over].id, under: SET[under].id }));
  return { position: settled(winks, squops), mat: { length_mm: size[0], width_mm: size[1] }, isGuess: Boolean(isGuess) };
}
