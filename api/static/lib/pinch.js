// @ts-check
// Two fingers zoom and move the view of an SVG drawing, and so does a touchpad's pinch.

/** @typedef {number[]} Frame The left, top, width and height of a view, in the drawing's own units. */

const WHEEL_PX_PER_DOUBLING = 100;

/**
 * The frame once the drawing has been enlarged about a point of it, and then slid along.
 * @param {Frame} frame
 * @param {number} factor
 * @param {number[]} about
 * @param {number[]} slid In the units that the drawing had before.
 * @returns {Frame}
 */
export function pinched([left, top, width, height], factor, about, slid) {
  const corner = [left, top].map((edge, n) => about[n] + (edge - about[n] - slid[n]) / factor);
  return [...corner, width / factor, height / factor];
}

/**
 * The frame, slid until it lies within a picture of this width and height.
 * @param {Frame} frame
 * @param {number[]} size
 * @returns {Frame}
 */
export function within([left, top, width, height], size) {
  return [Math.max(0, Math.min(size[0] - width, left)), Math.max(0, Math.min(size[1] - height, top)), width, height];
}

export class Pinch {
  /** From when a second finger lands until the last has lifted. Meanwhile no finger means anything else. */
  isOn = false;

  #svg;
  #view;
  /** @type {Map<number, number[]>} */
  #fingers = new Map();
  /** @type {((middle: number[], spread: number) => void) | null} */
  #follow = null;

  /**
   * Make it before adding other listeners to the drawing, so that they find `isOn` up to date.
   * @param {SVGSVGElement} svg
   * @param {{look: (frame: Frame) => void, widths: () => number[], onbegin?: () => void}} view
   *   `widths` gives the least and the most that a frame may have. `onbegin` drops what the first finger had begun.
   */
  constructor(svg, view) {
    this.#svg = svg;
    this.#view = view;
    svg.addEventListener("pointerdown", (event) => this.#down(event));
    svg.addEventListener("pointermove", (event) => this.#move(event));
    svg.addEventListener("pointerup", (event) => this.#up(event));
    svg.addEventListener("pointercancel", (event) => this.#up(event));
    // Safari would scroll the page as well.
    svg.addEventListener("touchmove", (event) => this.isOn && event.preventDefault(), { passive: false });
    svg.addEventListener("wheel", (event) => event.ctrlKey && this.#wheel(event), { passive: false });
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (event.isPrimary) this.#fingers.clear();
    this.#fingers.set(event.pointerId, [event.clientX, event.clientY]);
    this.isOn = this.#fingers.size > 1;
    // A redrawing may take away the element that the finger landed on.
    if (event.pointerType === "touch") this.#svg.setPointerCapture(event.pointerId);
    if (this.isOn) this.#view.onbegin?.();
    this.#regrip();
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (!this.#fingers.has(event.pointerId)) return;
    this.#fingers.set(event.pointerId, [event.clientX, event.clientY]);
    this.#follow?.(...this.#hold);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    this.#fingers.delete(event.pointerId);
    this.isOn &&= this.#fingers.size > 0;
    this.#regrip();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const at = [event.clientX, event.clientY];
    this.#grip(at, 1)(at, 2 ** (-event.deltaY / WHEEL_PX_PER_DOUBLING));
  }

  #regrip() {
    this.#follow = this.#fingers.size > 1 ? this.#grip(...this.#hold) : null;
  }

  /** @returns {[number[], number]} The point between the first two fingers, and how far apart they are. */
  get #hold() {
    const [[x0, y0], [x1, y1]] = this.#fingers.values();
    return [[(x0 + x1) / 2, (y0 + y1) / 2], Math.max(1, Math.hypot(x1 - x0, y1 - y0))];
  }

  /**
   * @param {number[]} from
   * @param {number} spreadAtFirst
   * @returns {(middle: number[], spread: number) => void}
   */
  #grip(from, spreadAtFirst) {
    const { x, y, width, height } = this.#svg.viewBox.baseVal;
    const toDrawing = (this.#svg.getScreenCTM() ?? new DOMMatrix()).inverse();
    const about = new DOMPoint(...from).matrixTransform(toDrawing);
    const [least, most] = this.#view.widths();
    return (middle, spread) => {
      const factor = width / Math.min(most, Math.max(least, (width * spreadAtFirst) / spread));
      const slid = middle.map((at, n) => (at - from[n]) * toDrawing.a);
      this.#view.look(pinched([x, y, width, height], factor, [about.x, about.y], slid));
    };
  }
}
