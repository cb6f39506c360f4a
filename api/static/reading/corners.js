// A picture on which the mat's four corners are tapped, dragged, or moved with the arrow keys.

import { ARROWS, button, fill, h, pointIn, s, set } from "../lib/dom.js";
import { Pinch, within } from "../lib/pinch.js";

const MOST_ZOOM = 12;
const HANDLE_PX = 20;
const LOUPE_PX = 55;
const LOUPE_ZOOM = 4;

export class CornerPicker {
  /** In the picture's own pixels. */
  corners = [];
  onchange = () => {};

  #size = [16, 9];
  #held = null;
  /** The corners as they were when the finger landed. */
  #before = [];
  #grip = [0, 0];
  #image = s("image", { preserveAspectRatio: "none" });
  #marks = s("g");
  #svg = s(
    "svg",
    { class: "corner-picker", role: "group", "aria-label": "The mat’s corners" },
    this.#image,
    this.#marks,
  );
  #byKeyboard = button("Give me four corners to drag", () => this.#change(this.#inset()), { class: "quiet" });
  #again = button("Start again", () => this.#change([]), { class: "quiet" });
  element = h("div", {}, this.#svg, h("div", { class: "row" }, this.#again, this.#byKeyboard));

  #pinch = new Pinch(this.#svg, {
    look: (frame) => this.#look(frame),
    widths: () => [this.#size[0] / MOST_ZOOM, this.#size[0]],
    onbegin: () => this.#letGo(),
  });

  constructor() {
    set(this.#svg, {
      onpointerdown: (event) => this.#down(event),
      onpointermove: (event) =>
        this.#held !== null &&
        this.#move(
          this.#held,
          pointIn(this.#svg, event).map((at, n) => at + this.#grip[n]),
        ),
      onlostpointercapture: () => {
        if (this.#held !== null) this.onchange();
        this.#held = null;
        this.#draw();
      },
      onkeydown: (event) => this.#key(event),
      // Unless the picture takes clicks, a phone gives a tap near its edge to the button below.
      onclick: () => {},
    });
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  showPicture(url, width, height) {
    const isSameSize = this.#svg.hasAttribute("viewBox") && String(this.#size) === String([width, height]);
    this.#size = [width, height];
    set(this.#image, { href: url, width, height });
    if (!isSameSize) this.#look([0, 0, width, height]);
  }

  /** Not while a finger is on one. */
  showCorners(corners) {
    if (this.#held === null) this.corners = corners;
    this.#draw();
  }

  #look(frame) {
    set(this.#svg, { viewBox: within(frame, this.#size).join(" "), "data-zoomed": frame[2] < this.#size[0] });
    this.#draw();
  }

  /** The first finger of a pinch has marked nothing. */
  #letGo() {
    if (this.#held !== null) this.corners = this.#before;
    this.#held = null;
    this.#draw();
  }

  get #pixel() {
    return 1 / (this.#svg.getScreenCTM()?.a || 1);
  }

  #inset() {
    return [
      [1, 1],
      [7, 1],
      [7, 7],
      [1, 7],
    ].map((eighths) => eighths.map((part, n) => (part * this.#size[n]) / 8));
  }

  #down(event) {
    if (this.#pinch.isOn) return;
    this.#before = this.corners;
    const point = pointIn(this.#svg, event);
    const away = this.corners.map(([x, y]) => Math.hypot(x - point[0], y - point[1]) / this.#pixel);
    const nearest = Math.min(...away);
    if (nearest > HANDLE_PX * 1.5 && this.corners.length === 4) return;
    this.#held = nearest <= HANDLE_PX * 1.5 ? away.indexOf(nearest) : this.corners.length;
    this.#svg.setPointerCapture(event.pointerId);
    const corner = this.corners[this.#held] ?? point;
    this.#grip = corner.map((at, n) => at - point[n]);
    this.#move(this.#held, corner);
  }

  #key(event) {
    const index = Number(event.target.dataset.key);
    if (!(event.key in ARROWS) || Number.isNaN(index)) return;
    event.preventDefault();
    const step = this.#pixel * (event.shiftKey ? 20 : 1);
    this.#move(
      index,
      this.corners[index].map((at, n) => at + ARROWS[event.key][n] * step),
    );
  }

  #move(index, point) {
    const corners = [...this.corners];
    corners[index] = point.map((at, n) => Math.min(this.#size[n] - 1, Math.max(0, at)));
    this.#change(corners);
  }

  #change(corners) {
    this.corners = corners;
    this.#draw();
    if (this.#held === null) this.onchange();
  }

  #draw() {
    const { corners } = this;
    const [x, y] = [0, 1].map((n) => corners.reduce((sum, corner) => sum + corner[n], 0) / corners.length);
    const inOrder = [...corners].sort((a, b) => Math.atan2(a[1] - y, a[0] - x) - Math.atan2(b[1] - y, b[0] - x));
    const handle = ([cx, cy], n) => [
      s("circle", {
        class: "handle",
        cx,
        cy,
        r: HANDLE_PX * this.#pixel,
        tabindex: 0,
        "data-key": n,
        role: "button",
        "aria-label": `Corner ${n + 1}`,
      }),
      s("circle", { class: "centre", cx, cy, r: 2.5 * this.#pixel }),
    ];
    fill(
      this.#marks,
      s("polygon", { points: inOrder.join(" ") }),
      corners.map(handle),
      this.#held !== null && this.#loupe(),
    );
    this.#again.disabled = !corners.length;
    this.#byKeyboard.hidden = corners.length === 4;
  }

  /** A finger hides the corner that it is placing. */
  #loupe() {
    const [x, y] = this.corners[this.#held];
    const [radius, reach] = [LOUPE_PX * this.#pixel, (LOUPE_PX * this.#pixel) / LOUPE_ZOOM];
    const view = this.#svg.viewBox.baseVal;
    const [left, top] = [view.x + view.width / 2 - radius, view.y + view.height / 2 - radius];
    const box = { x: left, y: top, width: 2 * radius, height: 2 * radius };
    const cross = s("path", { d: `M${x - reach} ${y}h${2 * reach}M${x} ${y - reach}v${2 * reach}` });
    const viewBox = `${x - reach} ${y - reach} ${2 * reach} ${2 * reach}`;
    return [s("svg", { ...box, viewBox }, this.#image.cloneNode(), cross), s("rect", box)];
  }
}
