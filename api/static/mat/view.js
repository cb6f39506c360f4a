// The drawing on a page: it follows the action, points to the winks beyond it, and shows the whole mat as an inset.

import { fill, h, s, set } from "../lib/dom.js";
import { drawOverview, drawScene } from "./drawing.js";
import { OPENING, equipment, inPlay } from "./equipment.js";
import { shaped, theAction, wholeMat } from "./framing.js";
import { places } from "./places.js";
import { pointers } from "./pointers.js";

const GLIDE_MS = 450;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class MatView {
  svg = s("svg", { class: "felt", role: "img", "aria-label": "The mat" });
  inset = s("svg", { class: "inset", "aria-hidden": "true" });
  pointers = s("svg", { class: "pointers", "aria-hidden": "true" });
  element = h("div", { class: "mat" }, this.svg, this.pointers, this.inset);
  scene = { position: OPENING };
  /** The frame on the screen at this moment. */
  frame = null;
  /** The frame that the viewer chose, if any. */
  chosen = null;
  onframe = () => {};

  #veil = h("p", { class: "veil" });
  #overview = s("g");
  #window = s("rect", { class: "window" });
  #glide = 0;

  constructor() {
    this.inset.append(this.#overview, this.#window);
    this.element.append(this.#veil);
    new ResizeObserver(() => this.#reframe(false)).observe(this.element);
  }

  /** A scene's `veil` says why its position isn't to be believed. */
  show(scene) {
    const before = this.scene;
    this.scene = scene;
    fill(this.svg, drawScene(scene));
    fill(this.#overview, drawOverview(scene));
    fill(this.#veil, scene.veil);
    set(this.inset, { viewBox: wholeMat(scene).join(" ") });
    if (scene.shot?.number === before.shot?.number + 1 && !stillness.matches) this.#fly(scene.shot);
    this.#reframe(true);
  }

  /** With null, the view goes back to following the action. */
  look(frame, glide = true) {
    this.chosen = frame;
    this.#reframe(glide);
  }

  #fly(shot) {
    for (const { id, from } of shot.moves.filter((move) => move.from)) {
      const start = { transform: `translate(${from[0]}px, ${-from[1]}px)`, offset: 0 };
      this.svg.querySelector(`[data-key="${id}"]`).animate([start], { duration: 600, easing: "ease-out" });
    }
  }

  #reframe(glide) {
    const box = this.svg.getBoundingClientRect();
    if (!box.width || !box.height) return;
    const [size, covered] = [[box.width, box.height], this.#covered(box)];
    const [from, to] = [
      this.frame,
      this.chosen ? shaped(this.chosen, box.width / box.height) : theAction(this.scene, size, covered),
    ];
    const { position, mat = equipment.mat } = this.scene;
    const spots = [...places(position, mat).values()].filter(({ wink }) => inPlay(wink));
    fill(this.pointers, pointers(spots, to, size, covered));
    const began = performance.now();
    const step = () => {
      const done = glide && from && !stillness.matches ? Math.min(1, (performance.now() - began) / GLIDE_MS) : 1;
      this.#setFrame(done < 1 ? to.map((end, n) => end + (from[n] - end) * (1 - done) ** 3) : to);
      if (done < 1) this.#glide = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.#glide);
    step();
  }

  /** Where the inset and buttons lie over the drawing, as frames in fractions of it. */
  #covered(box) {
    const covers = [...this.element.querySelectorAll(".inset, .zoom")].map((cover) => cover.getBoundingClientRect());
    return covers.filter(({ width }) => width).map(({ x, y, width, height }) => [
      (x - box.x) / box.width,
      (y - box.y) / box.height,
      width / box.width,
      height / box.height,
    ]);
  }

  #setFrame(frame) {
    const [x, y, width, height] = (this.frame = frame);
    set(this.svg, { viewBox: frame.join(" ") });
    this.onframe(frame);
    set(this.#window, { x, y, width, height });
    set(this.element, { "data-whole": width >= wholeMat(this.scene)[2] * 0.9 });
  }
}
