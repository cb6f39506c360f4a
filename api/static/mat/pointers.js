// @ts-check
// Tabs along the edge of the drawing, each pointing to a wink in play that lies beyond it. Lengths are in pixels.

import { s } from "../lib/dom.js";
import { disc } from "./wink.js";

/** @typedef {{wink: {id: string, colour: string, state: string}, at: number[]}} Spot */

const [INSET, SPACING] = [13, 21];

/**
 * @param {Spot[]} spots
 * @param {number[]} frame
 * @param {number[]} size The drawing's width and height.
 * @param {number[][]} covered Frames, in fractions of the drawing, that lie over its lower edge.
 */
export function pointers(spots, frame, size, covered) {
  /** @param {number[]} at */
  const inPixels = (at) => at.map((each, n) => ((each - frame[n]) / frame[n + 2]) * size[n]);
  /** @param {number[]} point */
  const shows = (point) => point.every((each, n) => each >= 0 && each <= size[n]);
  const taken = spots.map(({ at }) => inPixels(at)).filter(shows);
  /** @param {number[]} point */
  const isClear = (point) =>
    point.every((at, n) => at >= INSET - 1 && at <= size[n] - INSET + 1) &&
    taken.every(([x, y]) => Math.hypot(x - point[0], y - point[1]) >= SPACING);
  /** @param {number[]} point */
  const raised = ([x, y]) => {
    const over = covered.filter(([left, , width]) => x > left * size[0] - INSET && x < (left + width) * size[0] + INSET);
    return [x, Math.min(y, ...over.map(([, top]) => top * size[1] - INSET))];
  };
  return spots.flatMap(({ wink, at }) => {
    if (shows(inPixels(at))) return [];
    const away = inPixels(at).map((each, n) => each - size[n] / 2);
    const parts = away.map((each, n) => (size[n] / 2 - INSET) / Math.abs(each));
    const wish = away.map((each, n) => size[n] / 2 + each * Math.min(...parts));
    const along = parts[0] < parts[1] ? 1 : 0;
    const slid = Array.from({ length: 40 }, (_, step) =>
      raised(wish.map((each, n) => each + (n === along ? (-1) ** step * Math.ceil(step / 2) * 7 : 0))),
    );
    const place = slid.find(isClear) ?? slid[0];
    taken.push(place);
    const degrees = Math.round((Math.atan2(away[1], away[0]) * 180) / Math.PI);
    return s(
      "g",
      { class: "pointer", "data-wink": wink.id, transform: `translate(${place.map(Math.round).join(" ")})` },
      s("path", { d: "M5 -7.5L15 0L5 7.5A9 9 0 1 1 5 -7.5", fill: "#161b24", transform: `rotate(${degrees})` }),
      disc(wink.colour, 6.5, { squopped: wink.state === "squopped" }),
    );
  });
}
