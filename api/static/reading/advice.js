// How to take a photo that can be scored.

import { h, s } from "../lib/dom.js";

const TIPS = [
  ["Get all four corners in.", "Hold the phone sideways, high over the middle of the mat’s long side."],
  ["Look down, not along.", "The steeper the view, the more shows inside the pot."],
  ["Clear the mat.", "No hands or squidgers, no flash, and no patch of sun."],
];

export function advice() {
  const dot = ([cx, cy, fill]) => s("circle", { cx, cy, r: 2.6, fill });
  const dots = [
    [140, 74, "#2563eb"],
    [176, 92, "#3ecf8e"],
    [179, 94, "#c81e36"],
    [132, 98, "#e0ad00"],
    [190, 70, "#2563eb"],
    [108, 84, "#c81e36"],
  ];
  const corners = [
    [62, 40],
    [258, 40],
    [278, 132],
    [42, 132],
  ];
  const sketch = s(
    "svg",
    {
      class: "sketch",
      viewBox: "0 0 320 172",
      role: "img",
      "aria-label": "A phone held sideways, with the whole mat on its screen",
    },
    s("rect", { x: 3, y: 3, width: 314, height: 166, rx: 22, fill: "#05070a", stroke: "#66728a", "stroke-width": 3 }),
    s("rect", { x: 22, y: 13, width: 276, height: 146, rx: 8, fill: "#4a3b2e" }),
    s("polygon", { points: corners.join(" "), fill: "#e6e2d6" }),
    s("circle", { cx: 160, cy: 82, r: 6, fill: "#2b3240" }),
    dots.map(dot),
    corners.map(([cx, cy]) => s("circle", { cx, cy, r: 9, fill: "none", stroke: "#7fd7ff", "stroke-width": 2.5 })),
  );
  return [
    sketch,
    h(
      "ol",
      { class: "tips" },
      TIPS.map(([lead, rest]) => h("li", {}, h("b", {}, lead), " ", rest)),
    ),
  ];
}
