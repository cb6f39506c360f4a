// The drawing under a finger, a mouse or the keyboard: choosing a wink, dragging it, panning and zooming.

import { ARROWS, button, h, pointIn, set } from "../lib/dom.js";
import { Pinch } from "../lib/pinch.js";
import { equipment } from "./equipment.js";
import { FRAME_WIDTHS_MM, around, centredOn, holds, wholeMat, zoomed } from "./framing.js";
import { flipped, places } from "./places.js";
import { MatView } from "./view.js";

const FINGER_PX = 22;
const DRAG_PX = 6;

export class HandledMat extends MatView {
  /** Called with a wink's id, or null. */
  onselect = () => {};
  /** While editing: a wink's id, and a function for its new place, since keys come faster than the redrawing. */
  onmove = null;
  /** While a place is wanted: the one that was tapped. */
  onplace = null;

  #press = null;
  #pinch = new Pinch(this.svg, {
    look: (frame) => this.look(frame, false),
    widths: () => FRAME_WIDTHS_MM,
    onbegin: () => this.#letGo(),
  });

  constructor() {
    super();
    const zoom = (factor) => () => {
      const [frame, spot] = [zoomed(this.frame, factor), this.#spots.get(this.scene.selected)];
      this.look(spot && factor > 1 ? centredOn(frame, spot.at) : frame);
    };
    this.element.append(
      h(
        "div",
        { class: "zoom" },
        button("+", zoom(1.6), { "aria-label": "Zoom in" }),
        button("−", zoom(1 / 1.6), { "aria-label": "Zoom out" }),
        button("Whole mat", () => this.look(wholeMat(this.scene)), { class: "to-whole" }),
        button("Follow play", () => this.look(null), { class: "to-action" }),
      ),
    );
    set(this.inset, { onclick: (event) => this.look(centredOn(this.frame, pointIn(this.inset, event))) });
    set(this.pointers, { onclick: ({ target }) => this.#goTo(target.closest(".pointer").dataset.wink) });
    set(this.svg, {
      role: "group",
      onpointerdown: (event) => this.#down(event),
      onpointermove: (event) => this.#drag(event),
      onpointerup: (event) => this.#up(event),
      onpointercancel: () => this.#letGo(),
      onkeydown: (event) => this.#key(event),
    });
  }

  show(scene) {
    super.show({ ...scene, focusable: true });
  }

  look(frame, glide) {
    set(this.element, { "data-chosen": Boolean(frame) });
    super.look(frame, glide);
  }

  /** Closes in on some winks. */
  lookAt(ids) {
    this.look(
      around(
        ids.map((id) => this.#spots.get(id).at),
        45,
      ),
    );
  }

  bringIntoView(id) {
    const { at } = this.#spots.get(id);
    if (this.frame && !holds(this.frame, at)) this.look(centredOn(this.frame, at));
  }

  #goTo(id) {
    this.onselect(id);
    this.bringIntoView(id);
  }

  get #spots() {
    return places(this.scene.position, this.scene.mat ?? equipment.mat);
  }

  /** Winks are smaller than a fingertip, so the nearest will do. */
  #winkNear([x, y]) {
    const reach = (FINGER_PX * this.frame[2]) / this.element.clientWidth;
    const near = [...this.#spots.values()]
      .map((spot) => ({ ...spot, away: Math.hypot(spot.at[0] - x, spot.at[1] - y) }))
      .filter(({ away, r }) => away < Math.max(r, reach));
    return near.sort((a, b) => a.away - b.away)[0];
  }

  #down(event) {
    if (this.#pinch.isOn || event.button) return;
    const point = pointIn(this.svg, event);
    this.#press = { event, point, frame: this.frame, spot: this.#winkNear(point), dragged: false };
    this.svg.setPointerCapture(event.pointerId);
  }

  #drag(event) {
    const press = this.#press;
    if (!press || !event.isPrimary) return;
    const pixels = [event.clientX - press.event.clientX, event.clientY - press.event.clientY];
    press.dragged ||= Math.hypot(...pixels) > DRAG_PX;
    if (!press.dragged) return;
    const [dx, dy] = pixels.map((length) => (length * press.frame[2]) / this.element.clientWidth);
    if (this.onmove && press.spot) {
      press.to = [press.spot.at[0] + dx, press.spot.at[1] + dy];
      set(this.svg.querySelector(`[data-key="${press.spot.wink.id}"]`), {
        transform: `translate(${press.to.join(" ")})`,
      });
    } else {
      this.look([press.frame[0] - dx, press.frame[1] - dy, ...press.frame.slice(2)], false);
    }
  }

  #up(event) {
    if (!this.#press || !event.isPrimary) return;
    const { spot, point, to, dragged } = this.#press;
    this.#press = null;
    if (to) this.onmove?.(spot.wink.id, () => flipped(to));
    else if (!dragged && this.onplace) this.onplace(flipped(point));
    else if (!dragged) this.onselect(spot?.wink.id ?? null);
  }

  #letGo() {
    this.#press = null;
    this.show(this.scene);
  }

  #key(event) {
    const id = event.target.dataset.key;
    if (event.key === "Escape") this.onselect(null);
    else if (id && (event.key === "Enter" || event.key === " ")) this.onselect(id);
    else if (id && this.onmove && event.key in ARROWS) {
      const step = ARROWS[event.key].map((way) => way * (event.shiftKey ? 10 : 2));
      this.onmove(id, () => flipped(this.#spots.get(id).at.map((at, n) => at + step[n])));
    } else return;
    event.preventDefault();
  }
}
