// @ts-check
// The scorer's tools for the shot on show in a replay, at a table or on a game's own page.

import { button, fill, h, panel } from "../lib/dom.js";
import { ask, hint } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { get, write } from "../lib/server.js";
import { Questions, pictureAt } from "../reading/questions.js";
import { Correction } from "./correction.js";
import { anEarlierShot } from "./drafted.js";
import { amendingForm, rulingForm } from "./shot-forms.js";

/**
 * @typedef {import("winkeye-api").components["schemas"]} Schemas
 * @typedef {object} Game
 * @property {number} id
 * @property {unknown} revision Anything that changes when the game does.
 * @property {object} mat
 * @property {Record<string, string>} players
 * @property {Schemas["Step"][]} steps
 * @property {Schemas["Action"] | null} last_event
 */

const GIVES_A_POSITION = new Set(["shot", "correction", "end"]);

export class PastShot {
  #problem = new Problem();
  #buttons = h("div", { class: "stack" });
  #panel = panel("past-shot", "The shot on show", this.#problem.element, this.#buttons);
  #questions;
  #redraw;
  #reload;
  /** @type {{game: Game, step: Schemas["Step"]} | null} */
  #shown = null;
  /** @type {{address: string, past: Schemas["PastShot"]} | null} */
  #fetched = null;
  #asked = "";
  /** Its panels follow this on the page, while there is a shot on show. */
  place = document.createComment("");

  /**
   * @param {import("../parts/board.js").Board} board
   * @param {() => void} redraw
   * @param {() => unknown} reload Fetches the game again.
   */
  constructor(board, redraw, reload) {
    this.#redraw = redraw;
    this.#reload = reload;
    this.correction = new Correction(board, `draft-past-${location.pathname}`, redraw, {
      subject: () => this.#subject,
      post: (/** @type {object} */ body, /** @type {object} */ meant) => this.#post("events", body, meant),
    });
    this.#questions = new Questions(
      (/** @type {unknown} */ _, /** @type {number} */ index, /** @type {number=} */ choice) =>
        pictureAt(`${this.#address}/doubts/${index}/picture?version=${this.#subject?.version}`, choice),
      (/** @type {number} */ index, /** @type {number[]} */ picks) =>
        this.#post(`events/${this.#shown?.step.event}/doubts/${index}`, { picks }, { version: this.#subject?.version }),
      () => this.correction.begin(),
    );
    this.#panel.append(this.#questions.element);
  }

  /**
   * Before the board is drawn. An unsaved draft keeps its own shot on show.
   * @param {Game} game
   * @param {Schemas["Step"] | undefined} onShow
   */
  follow(game, onShow) {
    const { drafted } = this.correction;
    const step = drafted ? game.steps.find(({ event }) => drafted.game === game.id && event === drafted.event) : onShow;
    this.#shown = step ? { game, step } : null;
    if (drafted && !step && game.steps.length) this.correction.discard();
    if (step && this.#asked !== `${this.#address} ${game.revision}`) {
      this.#asked = `${this.#address} ${game.revision}`;
      this.#fetch();
    }
    this.correction.follow();
  }

  draw() {
    const panels = [this.#panel, this.correction.editor.element];
    if (!this.#shown) panels.forEach((each) => each.remove());
    else if (!this.#panel.isConnected) this.place.after(...panels);
    this.#questions.show(this.#past?.reading.doubts ?? []);
    this.correction.draw();
    if (!this.#shown) return;
    const { step, game } = this.#shown;
    fill(
      this.#buttons,
      hint(step.shot ? `Shot ${step.shot.number}: ${step.text}` : step.text),
      h(
        "div",
        { class: "actions" },
        button("Correct it", () => this.correction.begin(), { disabled: !GIVES_A_POSITION.has(step.type) || !this.#past }),
        button("Who played it", () => this.#amend(), { disabled: !step.shot || !this.#past }),
        button("Rule on it", () => this.#rule(), { disabled: !step.shot }),
      ),
      ["amend", "ruling"].includes(game.last_event?.type ?? "") &&
        button("Take back the last change", () => this.#undo(), { class: "quiet" }),
    );
  }

  /** On a phone, the commentary is a long way below. */
  bringIntoView() {
    this.#buttons.scrollIntoView({ block: "center" });
    this.#buttons.querySelector("button:enabled")?.focus({ preventScroll: true });
  }

  get #address() {
    return `/api/games/${this.#shown?.game.id}/events/${this.#shown?.step.event}`;
  }

  get #past() {
    return this.#fetched?.address === this.#address ? this.#fetched.past : null;
  }

  get #subject() {
    return this.#shown && this.#past && anEarlierShot(this.#shown.game, this.#shown.step, this.#past);
  }

  async #fetch() {
    const [address, asked] = [this.#address, this.#asked];
    try {
      const past = await get(address);
      if (asked !== this.#asked) return;
      this.#fetched = { address, past };
      this.#problem.show("");
      this.#redraw();
    } catch (error) {
      if (asked !== this.#asked) return;
      this.#problem.show(/** @type {Error} */ (error).message);
      this.#asked = "";
    }
  }

  /**
   * @param {string} path Under the game's address.
   * @param {object} body
   * @param {object} meant
   */
  async #post(path, body, meant, game = this.#shown?.game.id) {
    try {
      await write("POST", `/api/games/${game}/${path}`, body, { game, ...meant });
    } finally {
      await Promise.all([this.#reload(), this.#shown && this.#fetch()]);
    }
  }

  /**
   * A form names its shot, so later shots don't make it stale.
   * @param {import("./shot-forms.js").Form} form
   */
  #ask({ submit, ...form }) {
    const game = this.#shown?.game.id;
    ask({ ...form, submit: (/** @type {FormData} */ data) => submit(data, (path, body) => this.#post(path, body, {}, game)) });
  }

  #amend() {
    const [shown, past] = [this.#shown, this.#past];
    if (shown?.step.shot && past) this.#ask(amendingForm(shown.step.shot, past.reading.winks, shown.game.players));
  }

  #rule() {
    const shown = this.#shown;
    if (shown?.step.shot) this.#ask(rulingForm(shown.step.shot, shown.step !== shown.game.steps.at(-1)));
  }

  #undo() {
    const last = this.#shown?.game.last_event;
    if (!last) return;
    this.#ask({
      title: "Take this back?",
      fields: [h("p", {}, last.text)],
      verb: "Take it back",
      submit: (_, post) => post("events", { type: "undo", event: last.event }),
    });
  }
}
