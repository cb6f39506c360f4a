// Edits to a game's position. They are a draft until saved, and outlast a refusal, a reload and a shot.

import { button, fill, h } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { newKey, post } from "../lib/server.js";
import { singly } from "../lib/taps.js";
import { plural } from "../lib/words.js";
import { winkOf } from "../mat/piles.js";
import { Editor } from "../reading/editor.js";
import { ofReading } from "../parts/standing.js";

export class Correction {
  #target;
  #redraw;
  #key;
  #draft;
  #askedAt = null;
  #problem = new Problem();
  #footer = h("div", { class: "stack" });

  /** The target's `subject()` is as in drafted.js, or null while that isn't known. Its `post(body, meant)` saves. */
  constructor(board, key, redraw, target) {
    [this.#target, this.#redraw, this.#key] = [target, redraw, key];
    const edits = {
      apply: (change) => this.#remake([...this.#draft.changes, change], [], this.#draft),
      undo: () => this.#step(-1),
      redo: () => this.#step(1),
    };
    this.editor = new Editor(board, edits, [this.#problem.element, this.#footer]);
    this.#draft = JSON.parse(sessionStorage.getItem(this.#key));
  }

  /** The `game` and the `event` that there is a draft for, if there is one. */
  get drafted() {
    return this.#draft;
  }

  /** What the board shows in place of the game, while there is a draft. */
  get standing() {
    const [draft, subject] = [this.#draft, this.#subject];
    if (!draft || !subject) return null;
    return {
      ...ofReading(draft.reading, subject.mat),
      points: null,
      players: subject.players,
      caption: subject.caption,
      ...(draft.changes.length > 0 && { warning: draft.sent ? "May be saved" : "Not saved yet" }),
    };
  }

  begin() {
    if (!this.#draft && this.#subject) this.#keep(this.#fresh());
  }

  discard() {
    this.#keep(null);
  }

  /** Brings the draft up to date with the game, where that loses nothing. */
  follow() {
    const [draft, subject] = [this.#draft, this.#subject];
    if (!draft || !subject) return;
    if (draft.sent) {
      // Word from the server means that it can be asked again.
      if (this.#askedAt !== subject.version) this.#problem.attempt(() => this.#send());
    } else if (draft.basis === subject.basis) draft.version = subject.version;
    else if (!draft.changes.length) this.#draft = this.#fresh();
  }

  draw() {
    const isOpen = Boolean(this.#draft && this.#subject);
    if (this.editor.isOpen !== isOpen) {
      this.#problem.show("");
      this.editor.toggle(isOpen);
    }
    if (!isOpen) return;
    const { changes, undone, basis, sent } = this.#draft;
    const attempt = (work) => () => this.#problem.attempt(() => this.editor.settled.then(work));
    const close = (label) =>
      button(label, () => singly(attempt(() => this.discard())), { "data-key": "close" });
    if (sent) {
      const again = button(
        "Try again",
        attempt(() => this.#send()),
        { class: "primary" },
      );
      return fill(this.#footer, h("div", { class: "row" }, again, close("Close")));
    }
    fill(
      this.#footer,
      basis === this.#subject.basis ? changes.length > 0 && this.#waysToSave(attempt) : this.#conflict(attempt),
      h(
        "div",
        { class: "row steps" },
        this.editor.stepButtons(changes.length > 0, undone?.length > 0),
        close(changes.length ? "Discard" : "Close"),
      ),
    );
  }

  get #subject() {
    return this.#target.subject();
  }

  #waysToSave(attempt) {
    const way = ([label, effect]) =>
      button([label, h("small", {}, effect)], () => singly(attempt(() => this.#save(label))), {
        class: "primary way",
        "data-key": label,
      });
    return h("div", { class: "ways" }, this.#subject.ways.map(way));
  }

  #conflict(attempt) {
    const { game, news } = this.#subject;
    if (this.#draft.game !== game)
      return h("p", { class: "alarm", role: "alert" }, "A new game has begun, and these changes were to the last one.");
    return [
      h("p", { class: "alarm", role: "alert" }, `The game changed while you were editing: “${news}”`),
      hint(
        `Nothing is saved yet. Your ${plural(this.#draft.changes.length, "change")} can be carried over for you to check.`,
      ),
      button(
        "Carry my changes over",
        attempt(() => this.#remake(this.#draft.changes, [], this.#fresh())),
        { class: "primary" },
      ),
    ];
  }

  #fresh() {
    const { reading, game, event, basis, version } = this.#subject;
    return { base: reading, game, event, basis, version, changes: [], undone: [], reading };
  }

  #step(by) {
    const { changes, undone = [] } = this.#draft;
    const [all, count] = [[...changes, ...undone], Math.max(0, changes.length + by)];
    return this.#remake(all.slice(0, count), all.slice(count), this.#draft);
  }

  async #remake(changes, undone, draft) {
    if (draft.sent) throw new Error("The last changes may have been saved. Press “Try again” to find out.");
    const reading = await post("/api/score/edit", { reading: draft.base, changes, mat: this.#subject.mat });
    this.#keep({ ...draft, changes, undone, reading });
  }

  /** The write is kept in the draft until it is answered, so that even after a reload it is saved only once. */
  #save(way) {
    const { reading, changes, game, version } = this.#draft;
    const { winks, squops, doubts, whole_mat } = reading;
    const [, , event] = this.#subject.ways.find(([label]) => label === way);
    const body = { ...event(changes), position: { winks, squops }, doubts, whole_mat };
    body.off_mat &&= body.off_mat.filter((id) => winkOf(reading, id).state !== "potted");
    this.#keep({ ...this.#draft, sent: { body, meant: { game, version, key: newKey() } } });
    return this.#send();
  }

  async #send() {
    const { sent, ...draft } = this.#draft;
    this.#askedAt = this.#subject.version;
    try {
      await this.#target.post(sent.body, sent.meant);
    } catch (error) {
      if (error.code !== "unanswered") this.#keep(draft);
      // The table's news may have come while this was waiting.
      else if (this.#askedAt !== this.#subject?.version) setTimeout(this.#redraw);
      throw error;
    }
    this.#keep(null);
  }

  #keep(draft) {
    this.#draft = draft;
    if (draft?.changes.length) sessionStorage.setItem(this.#key, JSON.stringify(draft));
    else sessionStorage.removeItem(this.#key);
    this.#redraw();
  }
}
