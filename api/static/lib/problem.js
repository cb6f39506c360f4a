// A place on the page where a failure is explained, until it is over.

import { fill, h } from "./dom.js";
import { get } from "./server.js";

const TIME_TO_READ_MS = 6000;

/** Each problem that shows a failed attempt, and since when. */
const failing = new Map();

export class Problem {
  element = h("p", { class: "problem", role: "alert" });
  #busy = false;

  /** For when things have moved on. A failure that has only just been shown stays, to be read. */
  static clearOld(age = TIME_TO_READ_MS) {
    for (const [problem, since] of failing) if (performance.now() - since >= age) problem.show("");
  }

  show(message) {
    failing.delete(this);
    fill(this.element, message);
    if (message) this.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * Runs the work and says whether it succeeded. A second tap while the first is on its way does nothing.
   * A success ends every failure on the page that came before it.
   */
  async attempt(work) {
    if (this.#busy) return false;
    const began = performance.now();
    this.#busy = true;
    this.element.parentElement?.setAttribute("aria-busy", "true");
    try {
      await work();
      this.show("");
      Problem.clearOld(performance.now() - began);
      return true;
    } catch (error) {
      this.show(error.message);
      failing.set(this, performance.now());
      if (error.code === "offline") this.#clearOnceAnswered(failing.get(this));
      return false;
    } finally {
      this.#busy = false;
      this.element.parentElement?.removeAttribute("aria-busy");
    }
  }

  async #clearOnceAnswered(since) {
    const isShown = () => failing.get(this) === since && this.element.isConnected;
    while (isShown()) {
      await new Promise((resolve) => setTimeout(resolve, TIME_TO_READ_MS));
      const isAnswered = await get("/api/equipment").catch(() => null);
      if (isAnswered && isShown()) this.show("");
    }
  }
}
