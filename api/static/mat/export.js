// What is on the screen as an SVG file, for a published site, which has no server to draw a diagram.

import { s } from "../lib/dom.js";
import { download } from "../lib/download.js";
import { drawScene } from "./drawing.js";
import { FONT } from "./wink.js";

const LETTERS_A_LINE = 60;

export function downloadDrawing(scene, frame, captions) {
  const [left, top, width, height] = frame;
  // XML can't hold control characters, even escaped.
  const texts = captions.filter(Boolean).map((text) => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " "));
  const lines = texts.flatMap((text) => text.match(new RegExp(`.{1,${LETTERS_A_LINE}}(?= |$)|\\S{${LETTERS_A_LINE}}`, "gu")));
  const size = width / (0.65 * LETTERS_A_LINE);
  const under = { x: left, y: top + height, width, height: 1.4 * size * (lines.length + 0.5) };
  const line = (text, n) =>
    s("text", { x: left + size / 2, y: under.y + 1.4 * size * (n + 1), "font-size": size, "font-family": FONT }, text);
  const svg = s(
    "svg",
    { viewBox: [left, top, width, height + under.height].join(" ") },
    s("title", {}, texts[0]),
    drawScene({ ...scene, selected: null, focusable: false }),
    s("rect", { ...under, fill: "#fff" }),
    lines.map(line),
  );
  download("winkeye-position.svg", new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
}
