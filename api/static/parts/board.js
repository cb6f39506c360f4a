// The scoreboard, the mat and its piles, showing one standing.

import { button, fill, h, panel } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { sideName } from "../lib/words.js";
import { downloadDrawing } from "../mat/export.js";
import { HandledMat } from "../mat/handling.js";
import { isRing, piles, winkOf } from "../mat/piles.js";
import { pileInWords, sideView } from "../mat/side-view.js";
import { inspector } from "../mat/inspector.js";
import { RealMat } from "./real-mat.js";
import { scoreboard } from "./scoreboard.js";

export class Board {
  mat = new HandledMat();
  realMat = new RealMat(this.mat);
  scores = h("section", { class: "scores", "aria-label": "Score" });
  #piles = h("div", { class: "pile-list" });
  piles = panel("piles", "Piles, from the side", this.#piles);
  #inspector = h("div", { class: "inspector", "aria-live": "polite" });
  stage = h("section", { class: "stage", "aria-label": "The mat" }, this.mat.element, this.#inspector);
  standing = null;
  /** The editor, while it has the mat. */
  editor = null;
  selected = null;
  onshow = () => {};

  constructor() {
    this.mat.onselect = (id) => (this.editor ? this.editor.pick(id) : this.select(id));
  }

  select(id) {
    this.selected = id;
    this.show(this.standing);
  }

  show(standing) {
    this.standing = standing;
    const { position, veil } = standing;
    const wink = this.selected && winkOf(position, this.selected);
    fill(this.scores, scoreboard(standing, true));
    this.mat.show({ ...standing, selected: wink?.id });
    fill(this.#inspector, wink && !this.editor && inspector(position, wink, () => this.select(null)));
    const cards = piles(position).map((pile) => this.#card(position, pile));
    fill(this.#piles, cards.length ? cards : hint("No wink is squopped."));
    this.piles.hidden = Boolean(veil);
    this.editor?.draw();
    this.onshow();
  }

  saveDrawing() {
    const { players, score, caption, warning, veil } = this.standing;
    const sides = [sideName("blue_red", players), score?.text ?? "v", sideName("green_yellow", players)].join(" ");
    downloadDrawing(this.standing, `${sides} (${[caption, warning, veil].filter(Boolean).join("; ")})`);
  }

  #card(position, pile) {
    const [ids, words] = [pile.map(({ id }) => id), pileInWords(position, pile)];
    const look = () => {
      this.mat.lookAt(ids);
      this.mat.element.scrollIntoView({ block: "nearest" });
    };
    const attributes = { class: "pile", title: words, "aria-label": words, "data-key": ids.join(" ") };
    return button([sideView(position, pile), isRing(position, pile) && h("small", {}, words)], look, {
      ...attributes,
      "aria-current": ids.includes(this.selected) && "true",
    });
  }
}
