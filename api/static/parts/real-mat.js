// The camera's picture of the mat, framed as the drawing is.

import { fill, h, panel, s, set } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { get } from "../lib/server.js";
import { session } from "../lib/session.js";
import { equipment } from "../mat/equipment.js";
import { shaped } from "../mat/framing.js";
import { Consent } from "./consent.js";

const ASPECT = 3 / 2;

export class RealMat {
  #image = s("image", { preserveAspectRatio: "none" });
  #svg = s("svg", { role: "img", "aria-label": "The camera’s picture of the mat" }, this.#image);
  #link = h("a", { target: "_blank", title: "The whole mat" }, this.#svg);
  #words = h("div");
  #shown = false;
  #last = null;
  #consent = session.scorer ? new Consent(() => this.#draw()) : null;
  element = set(panel("real-mat", "The real mat", this.#link, this.#words, this.#consent?.element), { hidden: true });

  constructor(view) {
    view.onframe = (frame) => set(this.#svg, { viewBox: shaped(frame, ASPECT).join(" ") });
  }

  /** `event` is the one whose picture to show, if it has one. A game with no pictures shows nothing. */
  show(what) {
    this.#last = what;
    this.#consent?.follow(what.game, what.hasAny);
    this.#draw();
  }

  /** The scorer sees a withdrawal at once, and keeps the buttons for hidden pictures. */
  #draw() {
    const { game, event, words, mat = equipment.mat } = this.#last;
    const hasAny = this.#last.hasAny && !this.#consent?.isWithdrawn;
    const href = hasAny && event != null && `/api/games/${game}/real-mat/${event}`;
    const [width, height] = [mat.length_mm, mat.width_mm];
    this.element.hidden = !hasAny && !this.#consent?.hasAny;
    if (href !== this.#shown) set(this.#image, { href: (this.#shown = href) });
    set(this.#image, { x: -width / 2, y: -height / 2, width, height });
    set(this.#link, { href, hidden: !href });
    fill(this.#words, hasAny && hint(href ? `${words} Hands may show.` : "There is no picture of this moment."));
  }
}

export const picturedEvents = (game) => get(`/api/games/${game}/real-mat`);
