// The scorer's writes to one table. Each names the game and the version that the scorer was looking at.

import { ask } from "../lib/forms.js";
import { get, write } from "../lib/server.js";

export class Writer {
  #feed;
  /** The photo that was sent last and its game, in case its corners need marking. */
  lastPhoto = null;
  /** The form that was read last, its query, and the game and event that it gave, in case a photo is added to it. */
  lastRead = null;
  /** For when the page should offer something else, though the table hasn't changed. */
  onchange = null;

  constructor(feed) {
    this.#feed = feed;
  }

  get state() {
    return this.#feed.state;
  }

  /** What a write that is made now is meant for. */
  get meant() {
    return { game: this.state.game_id, version: this.state.version };
  }

  /** `path` is under the table's address, here and below. */
  post(path, body, meant = this.meant) {
    return this.#write("POST", path, body, meant);
  }

  /** Two of its players may each tap for it, and the slower has then got what they asked for. */
  async startFixture(fixture) {
    try {
      await this.post("games", { fixture });
    } catch (error) {
      const isLate = ["stale", "other_game"].includes(error.code);
      if (!isLate || (await get(`/api/tables/${this.state.table}`)).fixture?.id !== fixture) throw error;
    }
  }

  delete(path) {
    return this.#write("DELETE", path, undefined, this.meant);
  }

  /**
   * A form whose `submit(form, post, cancelled)` writes against the game as it was when the form opened. If that is
   * refused as stale, the scorer is told what happened. Sending the form again is then taken as meant, but never for
   * another game, nor once `subject(state)` has changed.
   */
  ask({ submit, subject = () => null, ...form }) {
    const [meant, about] = [this.meant, subject(this.state)];
    const post = async (path, body, signal) => {
      try {
        return await this.post(path, body, { ...meant, signal });
      } catch (error) {
        if (error.code !== "stale") throw error;
        const now = await get(`/api/tables/${this.state.table}`);
        const news = [now.last_event?.text, now.text]
          .filter(Boolean)
          .map((text) => text.replace(/\.?$/, "."))
          .join(" ");
        const stillApplies = subject(now) === about;
        if (stillApplies) meant.version = now.version;
        const remedy = stillApplies ? `If you still mean it, press “${form.verb}” again.` : "Cancel, and look again.";
        throw new Error(`Nothing was saved, because the game changed meanwhile. ${news} ${remedy}`, { cause: error });
      }
    };
    ask({ ...form, submit: (data, cancelled) => submit(data, post, cancelled) });
  }

  async #write(method, path, body, meant) {
    try {
      const state = await write(method, `/api/tables/${this.state.table}/${path}`, body, meant);
      this.#feed.accept(state);
      return state;
    } catch (error) {
      this.#feed.refresh();
      throw error;
    }
  }
}
