// The one editor of positions. It only says what the person did; its page works out the position that results.

import { button, fill, h, panel, set } from "../lib/dom.js";
import { ask, hint, radios } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { singly } from "../lib/taps.js";
import { capital, stateName, winkName } from "../lib/words.js";
import { inPlay } from "../mat/equipment.js";
import { winkOf, winksOver, winksUnder } from "../mat/piles.js";
import { chip } from "../mat/wink.js";
import { whatChanged } from "../lib/news.js";
import { tray } from "./tray.js";

const PROMPTS = {
  move: "Tap the mat where it lies.",
  over: "Now tap the wink that it is on top of.",
  under: "Now tap the wink that is on top of it.",
};
const BRIEFLY = { potted: "pot", free: "free", squopped: "under", unplayed: "corner", unseen: "unseen" };

export class Editor {
  #board;
  #edits;
  #opener = null;
  #waitingFor = null;
  #queue = Promise.resolve();
  #problem = new Problem();
  #tools = h("div", { class: "tools" });
  #prompt = h("p", { class: "prompt", role: "status", tabindex: -1 });
  #tray = h("div", { class: "tray", role: "group", "aria-label": "Winks that are unseen or not played" });
  #news = h("p", { class: "news", role: "status" });

  /**
   * `edits` has `apply(change)`, `undo()` and `redo()`, each of which shows its result on the board.
   * `footer` holds the page's own buttons.
   */
  constructor(board, edits, footer, title = "Correct the winks") {
    [this.#board, this.#edits] = [board, edits];
    const parts = [this.#prompt, this.#tray, this.#tools, this.#problem.element, footer];
    this.element = panel("editor", title, parts);
    this.element.hidden = true;
    board.stage.append(this.#news);
  }

  get isOpen() {
    return this.#board.editor === this;
  }

  toggle(open) {
    const { mat } = this.#board;
    if (open) this.#opener = document.activeElement.dataset.key;
    fill(this.#news);
    this.#problem.show("");
    this.#board.editor = open ? this : null;
    mat.onmove = open ? (wink, place) => this.#change({ action: "move", wink }, place) : null;
    this.element.hidden = !open;
    document.body.toggleAttribute("data-editing", open);
    this.#waitFor(null);
    this.#board.select(open ? this.#board.selected : null);
    // The mat has just changed its shape. A view that went on following the action would slide about under the finger.
    mat.look(open ? mat.chosen : null, false);
    if (open) mat.look(mat.frame, false);
    if (open) this.element.scrollIntoView({ block: "start" });
    else this.#board.scores.scrollIntoView({ block: "nearest" });
    const opener = this.#opener && document.querySelector(`[data-key="${CSS.escape(this.#opener)}"]`);
    (open ? this.#prompt : opener)?.focus({ preventScroll: true });
  }

  stepButtons(canUndo, canRedo) {
    const step = (label, work, can) => button(label, () => singly(() => this.#enqueue(work)), { disabled: !can });
    return [
      step("Take back a change", () => this.#edits.undo(), canUndo),
      step("Redo", () => this.#edits.redo(), canRedo),
    ];
  }

  /** Resolves once every change so far has been applied or refused. */
  get settled() {
    return this.#queue;
  }

  pick(id) {
    const [wink, action] = [this.#board.selected, this.#waitingFor];
    if (id && id !== wink && (action === "over" || action === "under"))
      return this.#change({ action, wink, other: id });
    this.#waitFor(null);
    this.#board.select(id);
    if (id && inPlay(winkOf(this.#board.standing.position, id))) this.#board.mat.bringIntoView(id);
  }

  /** A wink from the tray is most often wanted on the mat. */
  #take(id) {
    const isSecond = this.#waitingFor === "over" || this.#waitingFor === "under";
    this.pick(id);
    if (!isSecond) this.#waitFor("move");
  }

  draw() {
    const { standing, selected } = this.#board;
    const wink = selected && winkOf(standing.position, selected);
    const does = (label, action) =>
      button(label, () => this.#change({ action, wink: this.#board.selected }), { disabled: !wink });
    const asks = (label, action) =>
      button(label, () => this.#waitFor(this.#waitingFor === action ? null : action), {
        disabled: !wink,
        "aria-pressed": String(this.#waitingFor === action),
      });
    const partners = wink ? [...winksOver(standing.position, wink.id), ...winksUnder(standing.position, wink.id)] : [];
    const parts = (other) =>
      button(
        [chip(other.colour), other.size],
        () => this.#change({ action: "apart", wink: this.#board.selected, other: other.id }),
        {
          "aria-label": `Apart from ${winkName(other)}`,
          "data-key": `apart-${other.id}`,
        },
      );
    const toBegin = standing.position.winks.some(({ state }) => state === "unseen")
      ? "Say where each unseen wink is."
      : "Tap a wink, or drag it.";
    const prompt = PROMPTS[this.#waitingFor] ?? (wink ? `${capital(winkName(wink))}: ${stateName(wink)}` : toBegin);
    fill(set(this.#prompt, { "data-waiting": Boolean(this.#waitingFor) }), wink && chip(wink.colour), prompt);
    fill(
      this.#tray,
      tray(standing.position.winks, selected, (id) => this.#take(id)),
    );
    fill(
      this.#tools,
      h(
        "div",
        { class: "actions" },
        [does("In the pot", "pot"), does("Free", "uncover"), does("Not played", "unplay")],
        [asks("On top of…", "over"), asks("Under…", "under"), asks("Move to…", "move")],
      ),
      h(
        "div",
        { class: "apart" },
        partners.length ? ["Set apart from", partners.map(parts)] : wink ? "It is in no pile." : "Or choose one here:",
      ),
      h(
        "div",
        { class: "roster", role: "group", "aria-label": "All the winks" },
        standing.position.winks.map((each) => this.#entry(each)),
      ),
    );
  }

  #entry(wink) {
    return button(
      [chip(wink.colour, { squopped: wink.state === "squopped" }), BRIEFLY[wink.state]],
      () => this.pick(wink.id),
      {
        class: wink.size,
        "data-key": wink.id,
        "aria-label": `${capital(winkName(wink))}, ${stateName(wink)}`,
        "aria-pressed": String(wink.id === this.#board.selected),
      },
    );
  }

  #waitFor(action) {
    this.#waitingFor = action;
    this.#board.mat.onplace =
      action === "move" ? (mm) => this.#change({ action, wink: this.#board.selected, mm }) : null;
    if (this.isOpen) this.draw();
  }

  #change(change, place) {
    this.#waitFor(null);
    this.#board.selected = change.wink;
    this.#enqueue(async () => {
      const placed = place ? { ...change, mm: place() } : change;
      try {
        await this.#edits.apply(placed);
      } catch (error) {
        if (error.code !== "out_of_field") throw error;
        if (!document.querySelector("dialog")) this.#askIfOff(placed);
      }
    });
  }

  #enqueue(work) {
    this.#queue = this.#queue.then(async () => {
      await this.#problem.attempt(() => this.#reporting(work));
      this.#board.show(this.#board.standing);
      // The button that had the focus may have gone, or have nothing more to do.
      const { activeElement: focused, body } = document;
      if (focused === body || focused.disabled) this.#prompt.focus({ preventScroll: true });
    });
    return this.#queue;
  }

  async #reporting(work) {
    const before = this.#board.standing;
    fill(this.#news);
    await work();
    const after = this.#board.standing;
    if (this.isOpen && after.position !== before.position) fill(this.#news, whatChanged(before, after));
  }

  #askIfOff({ wink, mm }) {
    const answers = [
      ["off", "Yes, it went off"],
      ["unplay", "No, it hasn’t been played"],
    ];
    ask({
      title: "Did it go off?",
      fields: [
        radios("That is off the mat, or behind a baseline.", "action", answers),
        hint("A wink that went off is put back where it left. Drag it on if it had to be moved clear of others."),
      ],
      verb: "Move the wink",
      submit: (form) => this.#reporting(() => this.#edits.apply({ action: form.get("action"), wink, mm })),
    });
  }
}
