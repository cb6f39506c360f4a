// Each colour's tiddlies step by step, over a strip that shares the seven points between the sides.

import { s } from "../lib/dom.js";
import { COLOURS, pointsValue } from "../lib/words.js";
import { PAINT, disc } from "../mat/wink.js";

/** The plot's margins, which the slider that lies over it shares. */
export const [LEFT, RIGHT] = [26, 28];
const [TOP, BOTTOM, LABEL, STRIP] = [16, 8, 8, 26];
const DASHES = { red: "7 4" };

export function chart(steps, at, turningPoints, width, whole) {
  const height = whole - STRIP;
  const most = Math.max(4, ...steps.flatMap((step) => Object.values(step.tiddlies)));
  const x = (n) => LEFT + (width - LEFT - RIGHT) * (steps.length > 1 ? n / (steps.length - 1) : 1);
  const level = (tiddlies) => height - BOTTOM - ((height - TOP - BOTTOM) * tiddlies) / most;
  // Level colours would hide each other.
  const y = (step, colour) => level(step.tiddlies[colour]) + (COLOURS.indexOf(colour) - 1.5) * 2.2;
  const rule = (tiddlies) => [
    s("path", { class: "rule", d: `M${LEFT} ${level(tiddlies)}H${x(steps.length - 1)}` }),
    s("text", { class: "axis", x: LEFT - 7, y: level(tiddlies) + 4 }, tiddlies),
  ];
  const line = (colour) =>
    s("polyline", {
      points: steps.map((step, n) => [x(n), y(step, colour)]).join(" "),
      stroke: PAINT[colour].line,
      "stroke-dasharray": DASHES[colour],
    });
  const ends = COLOURS.map((colour) => [colour, y(steps.at(-1), colour)]).sort((a, b) => a[1] - b[1]);
  let above = -LABEL;
  const label = ([colour, end], n) => {
    above = Math.min(Math.max(end, above + 2 * LABEL), height - LABEL * (7 - 2 * n));
    return s("g", { transform: `translate(${width - LABEL - 1} ${above})` }, disc(colour, LABEL));
  };
  const share = (step, n) => {
    if (!step.has_score || !step.score) return null;
    const [left, right] = [x(Math.max(0, n - 0.5)), x(Math.min(steps.length - 1, n + 0.5))];
    const lead = (STRIP / 7) * (pointsValue(step.score.blue_red) - 3.5);
    const fill = PAINT[lead > 0 ? "blue" : "green"].line;
    return s("path", { d: `M${left} ${height + STRIP / 2}v${-lead}H${right}v${lead}z`, fill, opacity: 0.7 });
  };
  const mark = (step, n) => [
    turningPoints.includes(step) && s("text", { class: "mark", x: x(n), y: 10 }, "◆"),
    step.note?.star && s("text", { class: "mark star", x: x(n), y: turningPoints.includes(step) ? 22 : 10 }, "★"),
  ];
  return [
    steps.map(share),
    s("path", { class: "rule", d: `M${LEFT} ${height + STRIP / 2}H${x(steps.length - 1)}` }),
    s("text", { class: "axis side-key", x: LEFT - 3, y: height + 11 }, "BR"),
    s("text", { class: "axis side-key", x: LEFT - 3, y: whole - 2 }, "GY"),
    [0, 3, 6, 9, 12, 15, 18].filter((tiddlies) => tiddlies <= most && (most < 10 || tiddlies % 6 === 0)).map(rule),
    COLOURS.map(line),
    ends.map(label),
    s("path", { class: "cursor", d: `M${x(at)} 0V${whole}` }),
    steps.map(mark),
    COLOURS.map((colour) => s("circle", { cx: x(at), cy: y(steps[at], colour), r: 3.5, fill: PAINT[colour].line })),
  ];
}
