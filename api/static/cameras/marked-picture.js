// @ts-check
// A camera's picture with each wink, squop and potted wink that was read in it marked, to be zoomed and dragged.

import { button, fill, h, s, set } from "../lib/dom.js";
import { Pinch, pinched, within } from "../lib/pinch.js";
import { inPlay, radius } from "../mat/equipment.js";
import { around, shaped } from "../mat/framing.js";
import { PAINT, letter } from "../mat/wink.js";
import { blobOf } from "../reading/photo.js";

/** @typedef {import("winkeye-api").components["schemas"]} Schemas */

const LEAST_ACROSS_MM = 80;
const ROUND_THE_PLAY_MM = 60;
const RING_CLEAR_MM = 2;

export class MarkedPicture {
  #image = s("image", { x: -0.5, y: -0.5 });
  #marks = s("g");
  #svg = s("svg", { class: "marked", role: "img", "aria-label": "The picture, with what was read" }, this.#image, this.#marks);
  #pinch = new Pinch(this.#svg, { look: (frame) => this.#look(frame), widths: () => this.#widths });
  /** @type {Schemas["Still"] | null} */
  #still = null;
  #frame = [0, 0, 16, 9];
  /** @type {number[] | null} */
  #pointer = null;
  element = h(
    "div",
    { class: "stack", hidden: true },
    this.#svg,
    h(
      "div",
      { class: "row" },
      button("+", () => this.#zoom(2), { "aria-label": "Zoom in" }),
      button("−", () => this.#zoom(0.5), { "aria-label": "Zoom out" }),
      button("The play", () => this.#lookAtThePlay()),
      button("Whole picture", () => this.#look([0, 0, ...this.#size])),
    ),
  );

  constructor() {
    set(this.#svg, { onpointerdown: () => (this.#pointer = null), onpointermove: this.#drag.bind(this) });
  }

  /** @param {Schemas["Still"]} still */
  async show(still) {
    const [old, href] = [this.#image.getAttribute("href"), URL.createObjectURL(blobOf(still.jpeg))];
    await h("img", { src: href }).decode();
    const isResized = String(this.#size) !== String([still.width_px, still.height_px]);
    this.#still = still;
    set(this.#image, { href, width: still.width_px, height: still.height_px });
    URL.revokeObjectURL(old);
    fill(this.#marks, still.position && marks(still.position, still.px_per_mm));
    if (isResized) this.#look([0, 0, ...this.#size]);
    this.element.hidden = false;
  }

  get #size() {
    return [this.#still?.width_px ?? 0, this.#still?.height_px ?? 0];
  }

  get #widths() {
    return [LEAST_ACROSS_MM * (this.#still?.px_per_mm ?? 1), this.#size[0]];
  }

  /** @param {number[]} frame */
  #look(frame) {
    this.#frame = within(frame, this.#size);
    set(this.#svg, { viewBox: this.#frame.join(" "), "data-zoomed": frame[2] < this.#size[0] });
  }

  /** @param {number} factor */
  #zoom(factor) {
    const [[left, top, width, height], [least, most]] = [this.#frame, this.#widths];
    const allowed = width / Math.min(most, Math.max(least, width / factor));
    this.#look(pinched(this.#frame, allowed, [left + width / 2, top + height / 2], [0, 0]));
  }

  #lookAtThePlay() {
    const winks = this.#still?.position?.winks.filter((wink) => wink.pixel && wink.state !== "unplayed") ?? [];
    if (!winks.length) return;
    const pixels = winks.map(({ pixel }) => pixel);
    const [width, height] = this.#size;
    const [left, top, across, down] = around(pixels, ROUND_THE_PLAY_MM * (this.#still?.px_per_mm ?? 1));
    this.#look(shaped([left, top, across, down], width / height));
    this.#zoom(1);
  }

  /** @param {PointerEvent} event */
  #drag({ buttons, clientX, clientY }) {
    const [from, to] = [this.#pointer, buttons && !this.#pinch.isOn ? [clientX, clientY] : null];
    this.#pointer = to;
    if (!from || !to) return;
    const slid = to.map((at, n) => (at - from[n]) / this.#svg.getScreenCTM().a);
    this.#look(pinched(this.#frame, 1, [0, 0], slid));
  }
}

/**
 * A ring and a letter for each wink, and a line from each that squops to the one under it.
 * @param {Schemas["Position"]} position
 * @param {number} scale Pixels to the millimetre.
 */
function marks({ winks, squops }, scale) {
  const pixels = new Map(winks.flatMap(({ id, pixel, seen }) => (pixel && seen ? [[id, pixel]] : [])));
  /** @param {Schemas["Wink"]} wink */
  const mark = (wink) => {
    const r = radius(wink) + RING_CLEAR_MM;
    const outline = wink.state === "potted" ? s("rect", { x: -r, y: -r, width: 2 * r, height: 2 * r }) : s("circle", { r });
    return s(
      "g",
      { class: "mark", "data-state": wink.state, transform: `translate(${pixels.get(wink.id)}) scale(${scale})` },
      set(outline, { stroke: PAINT[/** @type {keyof PAINT} */ (wink.colour)].edge }),
      inPlay(wink) && letter(wink.colour, 7, { fill: "#fff" }),
    );
  };
  const lines = squops.filter(({ over, under }) => pixels.has(over) && pixels.has(under));
  return [
    lines.map(({ over, under }) => s("path", { class: "squop", d: `M${pixels.get(over)}L${pixels.get(under)}` })),
    winks.filter(({ id }) => pixels.has(id)).map(mark),
  ];
}
