// The scoreboard, the mat and its piles, showing one standing.

import { button, fill, h, panel, set } from "../lib/dom.js";
import { HandledMat } from "../mat/handling.js";
import { piles, winkOf } from "../mat/piles.js";
import { pileInWords, sideView } from "../mat/side-view.js";
import { inspector } from "./inspector.js";
import { RealMat } from "./real-mat.js";
import { scoreboard } from "./scoreboard.js";

// Two winks are as clear from above.
const SMALLEST_STACK = 3;

export class Board {
  mat = new HandledMat();
  realMat = new RealMat(this.mat);
  #scoreboard = h("div");
  #unfold = button("", () => this.#toggleScores(), { class: "unfold", "aria-label": "Why this score", "aria-expanded": "false" });
  scores = h("section", { class: "scores", "aria-label": "Score" }, this.#scoreboard, this.#unfold);
  #piles = h("div", { class: "pile-list" });
  piles = panel("piles", "Piles, from the side", this.#piles);
  #inspector = h("div", { class: "inspector", "aria-live": "polite" });
  stage = h("section", { class: "stage", "aria-label": "The mat" }, this.mat.element, this.#inspector);
  /** @type {any} One of standing.js's. */
  standing = null;
  /** The editor, while it has the mat. */
  editor = null;
  selected = null;
  ondraw = () => {};

  constructor() {
    this.mat.onselect = (id) => (this.editor ? this.editor.pick(id) : this.select(id));
  }

  select(id) {
    this.selected = id;
    this.show(this.standing);
    if (id && !this.editor) this.#inspector.scrollIntoView({ block: "nearest" });
  }

  show(standing) {
    this.standing = standing;
    const { position, veil } = standing;
    const wink = this.selected && winkOf(position, this.selected);
    fill(this.#scoreboard, scoreboard(standing, true));
    this.mat.show({ ...standing, selected: wink?.id });
    fill(this.#inspector, wink && !this.editor && inspector(standing, wink, () => this.select(null)));
    const stacks = piles(position).filter((pile) => pile.length >= SMALLEST_STACK);
    fill(
      this.#piles,
      stacks.map((pile) => this.#card(position, pile)),
    );
    this.piles.hidden = Boolean(veil) || !stacks.length;
    this.editor?.draw();
    this.ondraw();
  }

  #toggleScores() {
    set(this.#unfold, { "aria-expanded": String(this.scores.toggleAttribute("data-unfolded")) });
  }

  #card(position, pile) {
    const [ids, words] = [pile.map(({ id }) => id), pileInWords(position, pile)];
    const look = () => {
      this.mat.lookAt(ids);
      this.mat.element.scrollIntoView({ block: "nearest" });
    };
    const attributes = { class: "pile", "aria-label": words, "data-key": ids.join(" ") };
    return button([sideView(position, pile), h("small", {}, words)], look, {
      ...attributes,
      "aria-current": ids.includes(this.selected) && "true",
    });
  }
}
