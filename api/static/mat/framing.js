// Which part of the mat to show. A frame is [left, top, width, height] in the drawing's millimetres.

import { equipment, inPlay } from "./equipment.js";
import { UNSEEN_ROW_MM, places } from "./places.js";

// Winks further from the pot are left to the inset, unless they are in a pile or have just been played.
const NEAR_THE_POT_MM = 200;

export function wholeMat({ position, mat = equipment.mat }) {
  const below = position.winks.some((wink) => wink.state === "unseen") ? UNSEEN_ROW_MM + 50 : 0;
  return [-mat.length_mm / 2 - 15, -mat.width_mm / 2 - 15, mat.length_mm + 30, mat.width_mm + 30 + below];
}

/** Drawn further back if a wink would fall under one of the `covered` parts along the bottom. */
export function theAction(scene, aspect, covered) {
  const { position, mat = equipment.mat, shot, doubted = [] } = scene;
  const spots = [...places(position, mat).values()].filter(({ wink }) => inPlay(wink));
  if (!spots.length) return shaped(wholeMat(scene), aspect);
  const wanted = new Set([
    ...doubted,
    ...position.squops.map(({ under }) => under),
    ...(shot?.moves ?? []).map(({ id }) => id),
  ]);
  const near = spots.filter(({ wink, at }) => wanted.has(wink.id) || Math.hypot(...at) < NEAR_THE_POT_MM);
  const withThePot = (points) => around([[-60, -50], [60, 50], ...points], 26);
  // A wink that would be cut by the edge, or just miss it, is taken in too.
  const generous = zoomed(shaped(withThePot((near.length ? near : spots).map(({ at }) => at)), aspect), 0.87);
  const points = spots.map(({ at }) => at).filter((at) => holds(generous, at));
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
