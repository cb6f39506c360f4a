// Edits to a table's position. They are a draft until saved, and outlast a refusal, a reload and a shot.

import { button, fill, h } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { newKey, post } from "../lib/server.js";
import { singly } from "../lib/taps.js";
import { plural } from "../lib/words.js";
import { winkOf } from "../mat/piles.js";
import { Editor } from "../reading/editor.js";
import { ofReading } from "../parts/standing.js";

/** What a draft rests on. The clock and the camera's status can change without disturbing it. */
const basisOf = (state) => JSON.stringify([state.game_id, state.last_step?.event, state.position, state.doubts]);

export class Correction {
  #writer;
  #redraw;
  #key;
  #draft;
  #askedAt = null;
  #problem = new Problem();
  #footer = h("div", { class: "stack" });

  constructor(writer, board, table, redraw) {
    [this.#writer, this.#redraw, this.#key] = [writer, redraw, `draft-${table}`];
    this.editor = new Editor(board, (change) => this.#remake([...this.#draft.changes, change], this.#draft), [
      this.#problem.element,
      this.#footer,
    ]);
    this.#draft = JSON.parse(sessionStorage.getItem(this.#key));
  }

  /** What the board shows in place of the table, while there is a draft. */
  get standing() {
    const draft = this.#draft;
    if (!draft) return null;
    return {
      ...ofReading(draft.reading, this.#writer.state.mat),
      points: null,
      players: this.#writer.state.players,
      caption: "Correcting",
      ...(draft.changes.length > 0 && { warning: draft.sent ? "May be saved" : "Not saved yet" }),
    };
  }

  begin() {
    this.#keep(this.#fresh());
  }

  /** Brings the draft up to date with the table, where that loses nothing. */
  follow() {
    const [draft, { state }] = [this.#draft, this.#writer];
    if (draft?.sent) {
      // Word from the server means that it can be asked again.
      if (this.#askedAt !== state.version) this.#problem.attempt(() => this.#send());
    } else if (draft?.basis === basisOf(state)) draft.version = state.version;
    else if (draft && !draft.changes.length) this.#draft = this.#fresh();
  }

  draw() {
    if (this.editor.isOpen !== Boolean(this.#draft)) this.editor.toggle(Boolean(this.#draft));
    if (!this.#draft) return;
    const { changes, basis, sent } = this.#draft;
    const attempt = (work) => () => this.#problem.attempt(() => this.editor.settled.then(work));
    if (sent) {
      const again = button(
        "Try again",
        attempt(() => this.#send()),
        { class: "primary" },
      );
      return fill(
        this.#footer,
        h(
          "div",
          { class: "row" },
          again,
          button(
            "Close",
            attempt(() => this.#keep(null)),
          ),
        ),
      );
    }
    fill(
      this.#footer,
      basis === basisOf(this.#writer.state) ? changes.length > 0 && this.#waysToSave(attempt) : this.#conflict(attempt),
      h(
        "div",
        { class: "row" },
        button(
          "Take back a change",
          attempt(() => this.#remake(this.#draft.changes.slice(0, -1), this.#draft)),
          { disabled: !changes.length },
        ),
        button(
          changes.length ? "Discard" : "Close",
          attempt(() => this.#keep(null)),
        ),
      ),
    );
  }

  #waysToSave(attempt) {
    const { last_step: last, to_play: colour, camera } = this.#writer.state;
    const way = (label, effect, event) =>
      button([label, h("small", {}, effect)], () => singly(attempt(() => this.#save(event()))), {
        class: "primary way",
        "data-key": label,
      });
    const wentOff = () => this.#draft.changes.filter(({ action }) => action === "off").map(({ wink }) => wink);
    const offMat = (earlier) =>
      [...earlier, ...wentOff()].filter((id) => winkOf(this.#draft.reading, id).state !== "potted");
    const ways = [
      way("Save the position", "The turn stays as it is", () => ({ type: "correction" })),
      last?.type === "shot" &&
        way("Save as how the last shot ended", "A pot earns its extra shot", () => ({
          type: "amend",
          event: this.#writer.state.last_step.event,
          off_mat: offMat(this.#writer.state.last_shot?.off_mat ?? []),
        })),
      colour &&
        way(`Save as ${colour}’s shot`, camera ? "For one that the camera missed" : "Play moves on", () => ({
          type: "shot",
          off_mat: offMat([]),
        })),
    ];
    return h("div", { class: "ways" }, ways);
  }

  #conflict(attempt) {
    if (this.#draft.game !== this.#writer.state.game_id)
      return h("p", { class: "alarm", role: "alert" }, "A new game has begun, and these changes were to the last one.");
    const news = this.#writer.state.last_event?.text ?? "Everything was taken back";
    return [
      h("p", { class: "alarm", role: "alert" }, `The game changed while you were editing: “${news}”`),
      hint(
        `Nothing is saved yet. Your ${plural(this.#draft.changes.length, "change")} can be carried over for you to check.`,
      ),
      button(
        "Carry my changes over",
        attempt(() => this.#remake(this.#draft.changes, this.#fresh())),
        { class: "primary" },
      ),
    ];
  }

  #fresh() {
    const { state } = this.#writer;
    const base = { ...state.position, doubts: state.doubts, whole_mat: state.whole_mat };
    const { tiddlies, tiddly_range, score, score_certain } = state;
    const reading = { ...base, tiddlies, tiddly_range, score, score_certain };
    return { base, game: state.game_id, basis: basisOf(state), version: state.version, changes: [], reading };
  }

  async #remake(changes, draft) {
    if (draft.sent) throw new Error("The last changes may have been saved. Press “Try again” to find out.");
    const reading = await post("/api/score/edit", { reading: draft.base, changes, mat: this.#writer.state.mat });
    this.#keep({ ...draft, changes, reading });
  }

  /** The write is kept in the draft until it is answered, so that even after a reload it is saved only once. */
  #save(event) {
    const { reading, game, version } = this.#draft;
    const { winks, squops, doubts, whole_mat } = reading;
    const body = { ...event, position: { winks, squops }, doubts, whole_mat };
    this.#keep({ ...this.#draft, sent: { body, meant: { game, version, key: newKey() } } });
    return this.#send();
  }

  async #send() {
    const { sent, ...draft } = this.#draft;
    this.#askedAt = this.#writer.state.version;
    try {
      await this.#writer.post("events", sent.body, sent.meant);
    } catch (error) {
      if (error.code !== "unanswered") this.#keep(draft);
      // The table's news may have come while this was waiting.
      else if (this.#askedAt !== this.#writer.state.version) setTimeout(this.#redraw);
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
