// @ts-check
// The scorer's buttons for one game's pictures of the real mat.

import { button, fill, h } from "../lib/dom.js";
import { ask, hint } from "../lib/forms.js";
import { get, send } from "../lib/server.js";
import { plural } from "../lib/words.js";

/** @typedef {import("winkeye-api").components["schemas"]["GamesPictures"]} GamesPictures */

export class Consent {
  element = h("div", { class: "stack" });
  /** Whether there are pictures, shown or not. */
  hasAny = false;
  isWithdrawn = false;

  #asked = "";
  #onchange;

  /** @param {() => void} onchange */
  constructor(onchange) {
    this.#onchange = onchange;
  }

  /**
   * @param {number} game
   * @param {boolean} isShown
   */
  async follow(game, isShown) {
    const asked = `${game} ${isShown}`;
    if (asked === this.#asked) return;
    if (!this.#asked.startsWith(`${game} `)) this.#show(game, { consent: null, pictures: 0 });
    this.#asked = asked;
    const pictures = await get(`/api/games/${game}/consent`).catch(() => null);
    if (asked !== this.#asked) return;
    if (pictures) this.#show(game, pictures);
    else this.#asked = "";
  }

  /**
   * @param {number} game
   * @param {GamesPictures} pictures
   */
  #show(game, { consent, pictures }) {
    /** @type {(title: string, words: string, verb: string, method: string, body?: object) => () => void} */
    const asking = (title, words, verb, method, body) => () =>
      ask({
        title,
        fields: hint(words),
        verb,
        submit: async () => this.#show(game, await send(method, `/api/games/${game}/real-mat`, body)),
      });
    const published = "They are taken out of any folder that you published, which you must then upload again.";
    const [hide, show, remove] = [
      asking("Hide this game’s pictures?", `They are kept. ${published}`, "Hide them", "PUT", { shown: false }),
      asking("Show this game’s pictures?", "Ask its players first, since hands may show.", "Show them", "PUT", {
        shown: true,
      }),
      asking(
        "Delete this game’s pictures?",
        `No backup brings them back, and no more are taken of this game. ${published}`,
        "Delete them",
        "DELETE",
      ),
    ];
    [this.hasAny, this.isWithdrawn] = [pictures > 0, consent === "hidden" || consent === "deleted"];
    fill(
      this.element,
      consent === "hidden" && this.hasAny && hint(`${plural(pictures, "picture")} hidden from spectators.`),
      this.hasAny &&
        h(
          "div",
          { class: "row", "data-game": game },
          consent === "shown" ? button("Hide the pictures", hide) : button("Show the pictures", show),
          button("Delete the pictures", remove, { class: "quiet" }),
        ),
    );
    this.#onchange();
  }
}
