// @ts-check
// On the set-up page: what the camera reads at this moment, and a rehearsal that shows whether it can follow a game.

import { button, fill, h, panel } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { get, send } from "../lib/server.js";
import { singly } from "../lib/taps.js";
import { link } from "../parts/header.js";
import { MarkedPicture } from "./marked-picture.js";

/** @typedef {import("winkeye-api").components["schemas"]} Schemas */

// Reading a frame takes a core for a second or more, so the camera's own work gets a rest between them.
const REST_MS = 1500;

export class Rehearsal {
  #address;
  #picture = new MarkedPicture();
  #problem = new Problem();
  #read = h("p", { class: "read" });
  #steps = h("ol", { class: "checks" });
  #buttons = h("div", { class: "stack" });
  #live = h(
    "div",
    { class: "stack", hidden: true },
    this.#picture.element,
    this.#read,
    hint("A ring is a wink, a broken ring is squopped by the one that it is joined to, and a square is potted."),
  );
  element = panel("rehearsal", "Try the camera", this.#live, this.#steps, this.#problem.element, this.#buttons);
  /** @type {Schemas["Rehearsal"]} */
  #rehearsal = { on: false, steps: [] };
  #writes = 0;
  #isReading = false;

  /** @param {string} cameraAddress */
  constructor(cameraAddress) {
    this.#address = cameraAddress;
    this.element.hidden = true;
    addEventListener("pagehide", () => {
      if (this.#rehearsal.on) fetch(`${cameraAddress}/rehearsal`, { method: "DELETE", keepalive: true });
    });
  }

  /**
   * Asking also keeps a rehearsal going. A reply that a button has overtaken is dropped.
   * @param {boolean} hasPicture
   */
  async refresh(hasPicture) {
    this.element.hidden = !hasPicture;
    if (!hasPicture) return;
    const writes = this.#writes;
    const rehearsal = await get(`${this.#address}/rehearsal`);
    if (writes === this.#writes) this.#show(rehearsal);
  }

  /** @param {boolean} isWanted */
  #watch(isWanted) {
    this.#live.hidden = !isWanted;
    if (isWanted && !this.#isReading) this.#keepReading();
    this.#show(this.#rehearsal);
  }

  async #keepReading() {
    this.#isReading = !this.#live.hidden;
    if (!this.#isReading) return;
    if (!this.#read.hasChildNodes()) fill(this.#read, "Reading the picture…");
    try {
      if (!document.hidden && !this.element.hidden && !this.element.hasAttribute("aria-busy")) {
        const still = await get(`${this.#address}/reading`);
        await this.#picture.show(still);
        fill(this.#read, still.text);
      }
    } catch (error) {
      this.#picture.element.hidden = true;
      fill(this.#read, /** @type {Error} */ (error).message);
    }
    setTimeout(() => this.#keepReading(), REST_MS);
  }

  /**
   * @param {string} label
   * @param {string} method
   * @param {string} path Under the rehearsal's address.
   */
  #sends(label, method, path, style = "primary") {
    const work = async () => {
      const rehearsal = await send(method, `${this.#address}/rehearsal${path}`);
      this.#writes += 1;
      this.#rehearsal = rehearsal;
      this.#watch(rehearsal.on);
    };
    return button(label, () => singly(() => this.#problem.attempt(work)), { class: style, "data-key": method + path });
  }

  /** @param {Schemas["Rehearsal"]} rehearsal */
  #show(rehearsal) {
    const { on, steps } = (this.#rehearsal = rehearsal);
    const next = steps.find(({ read }) => !read);
    const tried = steps.filter(({ read }) => read);
    fill(this.#steps, [...tried, ...(on && next ? [next] : [])].map((step) => this.#line(step, on)));
    const hasPassed = tried.length > 0 && !next && !tried.some(({ cause }) => cause);
    const isWatching = !this.#live.hidden;
    fill(
      this.#buttons,
      hasPassed && h("p", { role: "status" }, h("b", {}, "Every step passed."), " Check that each says what you did."),
      on
        ? [
            hint("No game is being recorded. Put the winks back in their corners before you finish."),
            this.#sends("Finish the rehearsal", "DELETE", "", next ? "" : "primary"),
          ]
        : [
            this.#sends("Rehearse for a minute", "POST", ""),
            button(isWatching ? "Hide what it reads" : "Show what it reads", () => this.#watch(!isWatching), {
              "data-key": "watch",
            }),
          ],
      tried.length > 0 && [
        link(`${this.#address}/rehearsal/report`, "Save a report of the rehearsal", { download: true }),
        hint("It holds the camera’s whole picture at each step, with whoever was in it."),
      ],
    );
  }

  /**
   * @param {Schemas["RehearsalStep"]} step
   * @param {boolean} on
   */
  #line({ name, instruction, read, cause, remedy }, on) {
    const [sign, meaning] = !read ? ["→", "To do"] : cause ? ["!", "Failed"] : ["✓", "Passed"];
    return h(
      "li",
      { "data-ok": !cause, "data-cause": cause },
      h("span", { class: "mark", role: "img", "aria-label": meaning }, sign),
      h(
        "div",
        { class: "stack" },
        h("span", {}, h("b", {}, instruction), read),
        remedy && h("p", { class: "alarm" }, remedy),
        on && (!read || cause) && this.#sends(read ? "Check it again" : "Check it", "POST", `/steps/${name}`),
      ),
    );
  }
}
