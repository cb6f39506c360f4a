// One table at a glance.

import { fill, h } from "../lib/dom.js";
import { MatView } from "../mat/view.js";
import { billing } from "./billing.js";
import { scoreboard } from "./scoreboard.js";
import { ofTable } from "./standing.js";
import { badge, troubles } from "./status.js";
import { clockFace, turnLine } from "./turn.js";

export class TableCard {
  #mat = new MatView();
  #parts = {
    status: h("span"),
    scores: h("div", { class: "scores" }),
    bill: h("div", { class: "billing" }),
    turn: h("div"),
    clock: h("div"),
    alarms: h("div", { class: "alarms" }),
  };

  constructor(table) {
    const { status, scores, bill, turn, clock, alarms } = this.#parts;
    this.element = h(
      "article",
      { class: "table-card", "aria-label": `Table ${table}` },
      h(
        "div",
        { class: "heading" },
        h("h2", {}, h("a", { href: `/tables/${table}` }, `Table ${table}`)),
        status,
        clock,
      ),
      scores,
      bill,
      this.#mat.element,
      h("div", { class: "state-of-play" }, turn),
      alarms,
    );
  }

  show(state, isStale) {
    const standing = ofTable(state);
    fill(this.#parts.status, badge(state, isStale));
    fill(this.#parts.scores, scoreboard(standing));
    fill(this.#parts.bill, billing(state));
    fill(this.#parts.turn, turnLine(state, state.players));
    fill(this.#parts.alarms, !isStale && troubles(state));
    this.#mat.show(standing);
  }

  showClock(state, serverTime) {
    fill(this.#parts.clock, clockFace(state, serverTime));
  }
}
