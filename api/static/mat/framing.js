// Which part of the mat to show. A frame is [left, top, width, height] in the drawing's millimetres.

import { equipment, inPlay } from "./equipment.js";
import { piles } from "./piles.js";
import { UNSEEN_ROW_MM, flipped, places } from "./places.js";

// Winks by the pot always show. Those beyond the near ones are pointed to, unless they are in a pile or were just played.
const [BY_THE_POT_MM, NEAR_THE_POT_MM] = [120, 200];
// A small wink is then 12 pixels across, unless the screen is too small to show a fair part of the play at that.
const [LEAST_PX_PER_MM, LEAST_WIDEST_MM] = [0.75, 460];

export function wholeMat({ position, mat = equipment.mat }) {
  const below = position.winks.some((wink) => wink.state === "unseen") ? UNSEEN_ROW_MM + 50 : 0;
  return [-mat.length_mm / 2 - 15, -mat.width_mm / 2 - 15, mat.length_mm + 30, mat.width_mm + 30 + below];
}

/**
 * The pot, and then as much as can be kept large of the piles, the last shot and the other winks, in that order.
 * It is drawn further back if a wink would fall under one of the `covered` parts along the bottom.
 */
export function theAction(scene, [widthPx, heightPx], covered) {
  const { position, mat = equipment.mat, shot, doubted = [] } = scene;
  const aspect = widthPx / heightPx;
  const spots = [...places(position, mat).values()].filter(({ wink }) => inPlay(wink));
  if (!spots.length) return shaped(wholeMat(scene), aspect);
  const of = (ids) => spots.filter(({ wink }) => ids.includes(wink.id)).map(({ at }) => at);
  const outwards = spots.map(({ at }) => at).sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
  const within = (mm) => outwards.filter((at) => Math.hypot(...at) < mm);
  const withThePot = (points) => around([[-60, -50], [60, 50], ...points], 26);
  const across = (points) => shaped(withThePot(points), aspect)[2];
  const points = [...of(doubted), ...within(BY_THE_POT_MM)];
  const widest = Math.max(across(points), LEAST_WIDEST_MM * Math.max(1, aspect / 1.5), widthPx / LEAST_PX_PER_MM);
  const wish = (more) => across([...points, ...more]) <= widest && points.push(...more);
  piles(position).forEach((pile) => wish(of(pile.map(({ id }) => id))));
  shot?.moves.forEach(({ id }) => wish(of([id])));
  shot?.moves.forEach(({ from }) => from && Math.hypot(...from) < 2 * NEAR_THE_POT_MM && wish([flipped(from)]));
  (within(NEAR_THE_POT_MM).length ? within(NEAR_THE_POT_MM) : outwards).forEach((at) => wish([at]));
  // A wink that would be cut by the edge, or just miss it, is taken in too.
  const generous = zoomed(shaped(withThePot(points), aspect), 0.87);
  outwards.filter((at) => holds(generous, at)).forEach((at) => wish([at]));
  const least = withThePot(points);
  const frame = shaped(least, aspect);
  const lowerEdge = ([x, y]) => [(x - frame[0]) / frame[2], (y + 12 - frame[1]) / frame[3]];
  const clear = Math.min(
    1,
    ...covered.filter((cover) => points.some((at) => holds(cover, lowerEdge(at)))).map(([, top]) => top),
  );
  return shaped([...least.slice(0, 3), least[3] / clear], aspect);
}

export function around(points, margin) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return [left, top, Math.max(...xs) + margin - left, Math.max(...ys) + margin - top];
}

/** The least frame of this shape that holds the given one. */
export function shaped([left, top, width, height], aspect) {
  const across = Math.max(width, height * aspect);
  return [left + (width - across) / 2, top + (height - across / aspect) / 2, across, across / aspect];
}

export const FRAME_WIDTHS_MM = [70, 3000];

export function zoomed([left, top, width, height], factor) {
  const scale = Math.min(FRAME_WIDTHS_MM[1], Math.max(FRAME_WIDTHS_MM[0], width / factor)) / width;
  return [left + (width * (1 - scale)) / 2, top + (height * (1 - scale)) / 2, width * scale, height * scale];
}

export const centredOn = ([, , width, height], [x, y]) => [x - width / 2, y - height / 2, width, height];

export const holds = ([left, top, width, height], [x, y]) =>
  x > left && x < left + width && y > top && y < top + height;
