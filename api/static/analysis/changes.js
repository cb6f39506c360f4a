// @ts-check
// The editor's changes to a position with no doubts. A published site has no server, so this does as readings/editing.py.

import { Refusal } from "../lib/server.js";
import { equipment, inPlay, radius } from "../mat/equipment.js";

/**
 * @typedef {{id: string, colour: string, size: string, state: string, mm?: number[] | null, seen?: boolean}} Wink
 * @typedef {{over: string, under: string}} Squop
 * @typedef {{winks: Wink[], squops: Squop[]}} Position
 * @typedef {{length_mm: number, width_mm: number}} Mat
 * @typedef {{action: string, wink: string, mm?: number[], other?: string}} Change
 */

const LEAST_MOVE_MM = 3;
const PUT_BACK_MM = 22;

/**
 * @param {Position} position
 * @param {Change} change
 * @param {Mat} mat
 * @returns {Position}
 */
export function changed(position, { action, wink: id, mm = [0, 0], other }, mat) {
  const wink = named(position, id);
  if (action === "off") return moved(position, wink, putBack(mm, mat), mat);
  if (action === "move" && Math.hypot(...mm) > equipment.pot_base_radius_mm) return moved(position, wink, mm, mat);
  if (action === "move" || action === "pot") return potted(position, wink);
  if (action === "unplay") return alone(position, wink.state === "unplayed" ? wink : unplaced(wink, "unplayed"));
  if (action !== "uncover") return paired(position, action, wink, named(position, other), mat);
  if (!inPlay(wink)) return alone(position, broughtIn(wink, mat));
  return settled(
    position.winks,
    position.squops.filter(({ under }) => under !== id),
  );
}

/** @type {(position: Position, wink: Wink) => Position} */
export const potted = (position, wink) => alone(position, unplaced(wink, "potted"));

/**
 * By a wink that lands on it and on nothing else, and counts as it did.
 * @type {(position: Position, wink: Wink) => Position}
 */
export const squopped = (position, wink) => ({
  ...position,
  winks: position.winks.map((each) => (each.id === wink.id ? { ...each, state: "squopped" } : each)),
});

/** @type {(position: Position, action: string, wink: Wink, other: Wink, mat: Mat) => Position} */
function paired(position, action, wink, other, mat) {
  /** @param {Position} from */
  const others = (from) => from.squops.filter((squop) => !joins(squop, wink, other));
  if (action === "apart") return settled(position.winks, others(position));
  if (other.state === "potted") {
    const words = `The ${other.size} ${other.colour} is in the pot, so it is in no pile. Move it out first.`;
    throw new Refusal("bad_request", words);
  }
  if (!inPlay(other)) position = alone(position, (other = broughtIn(other, mat)));
  if (!inPlay(wink) || -overlap(wink, other) > LEAST_MOVE_MM) position = alone(position, unplaced(wink, "free"));
  const [over, under] = action === "over" ? [wink.id, other.id] : [other.id, wink.id];
  return settled(position.winks, [...others(position), { over, under }]);
}

/**
 * It lands on top of what it now overlaps, but keeps its place in a pile that it hasn't left.
 * @type {(position: Position, was: Wink, mm: number[], mat: Mat) => Position}
 */
function moved(position, was, mm, mat) {
  const isWaiting = was.state === "unplayed" && behindBaseline(mm, mat) > 0;
  const isNudge = was.mm && apart(was.mm, mm) < radius(was);
  const isTidying = was.mm && isNudge && !isInField(was.mm, mat);
  if (!(isWaiting || isTidying || isInField(mm, mat))) throw new Refusal("out_of_field", "That is off the mat.");
  const wink = { ...was, state: isWaiting ? "unplayed" : "free", mm };
  const squops = position.winks.flatMap((other) => {
    const [old, overlaps] = [position.squops.find((squop) => joins(squop, wink, other)), overlap(wink, other) > 0];
    if (other.id === wink.id) return [];
    if (isNudge && inPlay(was) && overlap(was, other) > 0 === overlaps) return old ?? [];
    return overlaps ? (old ?? { over: wink.id, under: other.id }) : [];
  });
  const rest = alone(position, wink);
  return settled(rest.winks, [...rest.squops, ...squops]);
}

/**
 * Only winks in play squop, and they are free unless covered.
 * @type {(winks: Wink[], squops: Squop[]) => Position}
 */
export function settled(winks, given) {
  const ids = new Set(winks.filter(inPlay).map(({ id }) => id));
  const squops = given.filter(({ over, under }) => ids.has(over) && ids.has(under));
  /** @param {Wink} wink */
  const state = ({ id }) => (squops.some(({ under }) => under === id) ? "squopped" : "free");
  return { winks: winks.map((wink) => (inPlay(wink) ? { ...wink, state: state(wink) } : wink)), squops };
}

/** @type {(position: Position, wink: Wink) => Position} */
const alone = ({ winks, squops }, wink) =>
  settled(
    winks.map((each) => (each.id === wink.id ? wink : each)),
    squops.filter(({ over, under }) => over !== wink.id && under !== wink.id),
  );

/** @type {(position: Position, id: string | undefined) => Wink} */
const named = ({ winks }, id) => /** @type {Wink} */ (winks.find((wink) => wink.id === id));

/** @type {(squop: Squop, one: Wink, other: Wink) => boolean} */
const joins = ({ over, under }, one, other) =>
  (over === one.id && under === other.id) || (over === other.id && under === one.id);

/** @type {(wink: Wink, state: string) => Wink} */
const unplaced = (wink, state) => ({ ...wink, state, mm: null });

/** @type {(wink: Wink, mat: Mat) => Wink} */
const broughtIn = (wink, mat) =>
  wink.state === "unplayed" && wink.mm && behindBaseline(wink.mm, mat) < LEAST_MOVE_MM
    ? { ...wink, state: "free" }
    : unplaced(wink, "free");

/** @type {(one: number[], other: number[]) => number} */
const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/** @type {(one: Wink, other: Wink) => number} */
const overlap = (one, other) => (one.mm && other.mm ? radius(one) + radius(other) - apart(one.mm, other.mm) : 0);

/** @type {(mm: number[], mat: Mat) => number} */
function behindBaseline([x, y], { length_mm: length, width_mm: width }) {
  const diagonal = Math.hypot(length, width);
  return (length * Math.abs(x) + width * Math.abs(y)) / diagonal - (diagonal / 2 - equipment.baseline_from_corner_mm);
}

/** @type {(mm: number[], mat: Mat) => boolean} */
const isInField = (mm, mat) =>
  Math.abs(mm[0]) <= mat.length_mm / 2 && Math.abs(mm[1]) <= mat.width_mm / 2 && behindBaseline(mm, mat) <= 0;

/** @type {(mm: number[], mat: Mat) => number[]} */
function putBack(mm, mat) {
  const sides = [mat.length_mm, mat.width_mm];
  const inside = mm.map((at, n) => Math.max(PUT_BACK_MM - sides[n] / 2, Math.min(sides[n] / 2 - PUT_BACK_MM, at)));
  const step = Math.max(0, behindBaseline(inside, mat) + PUT_BACK_MM) / Math.hypot(...sides);
  return inside.map((at, n) => at - Math.sign(at) * step * sides[n]);
}
