// The chart as a slider, and the commentary, either of which replays the game.

import { button, fill, h, panel, s, set } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { chip } from "../mat/wink.js";
import { LEFT, RIGHT, chart } from "./chart.js";

const PLAY_EVERY_MS = 1400;
const CLOCKWORK = ["pause", "resume", "tick"];

export const isInTheCommentary = (step) => !CLOCKWORK.includes(step.type) && step.phase !== "squidge_off";

export class Timeline {
  #steps = [];
  /** The index of the event being replayed, or null for the latest. */
  #event = null;
  #playing = null;
  #onchange;
  #onreturn;
  #lastLabel;
  #svg = s("svg", { "aria-hidden": "true" });
  #slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Replay the game",
    oninput: () => this.#choose(this.#slider.valueAsNumber),
  });
  #plot = h("div", { class: "plot", "--left": `${LEFT}px`, "--right": `${RIGHT}px` }, this.#svg, this.#slider);
  #buttons = h("div", { class: "row" });
  #lines = h("ol");
  chart = panel("timeline", "Tiddlies by shot", this.#buttons, this.#plot);
  commentary = panel("commentary", "Commentary", this.#lines);

  /** `onreturn` is called on going back to the latest step. */
  constructor(lastLabel, onchange, onreturn) {
    [this.#lastLabel, this.#onchange, this.#onreturn] = [lastLabel, onchange, onreturn];
    new ResizeObserver(() => this.#draw()).observe(this.#plot);
  }

  /** The step being replayed, if any. */
  get step() {
    return this.#steps.find((step) => step.event === this.#event);
  }

  show(steps) {
    this.#steps = steps.filter(isInTheCommentary);
    if (!this.step) this.#event = null;
    this.#draw();
  }

  goTo(event) {
    const index = this.#steps.findIndex((step) => step.event === event);
    if (index >= 0) this.#choose(index);
  }

  toLatest() {
    this.#choose(Infinity);
  }

  get #at() {
    return this.step ? this.#steps.indexOf(this.step) : this.#steps.length - 1;
  }

  #choose(index) {
    this.#stop();
    this.#go(index);
  }

  #go(index) {
    this.#event = index < this.#steps.length - 1 ? this.#steps[Math.max(0, index)].event : null;
    if (this.#event === null) {
      this.#stop();
      this.#lines.scrollTop = 0;
      this.#onreturn();
    }
    this.#draw();
    this.#onchange();
  }

  #stop() {
    clearInterval(this.#playing);
    this.#playing = null;
  }

  #play() {
    if (this.#playing) return this.#choose(this.#at);
    this.#playing = setInterval(() => this.#go(this.#at + 1), PLAY_EVERY_MS);
    this.#go(this.step ? this.#at + 1 : 0);
  }

  #draw() {
    const [steps, at] = [this.#steps, this.#at];
    this.chart.hidden = steps.length < 2;
    fill(
      this.#lines,
      steps.length
        ? steps.map((step, n) => this.#line(step, n, n === at)).reverse()
        : h("li", {}, hint("Nothing has happened yet.")),
    );
    if (this.step)
      this.#lines.scrollTop = this.#lines.querySelector("[aria-current]").offsetTop - this.#lines.clientHeight / 3;
    if (this.chart.hidden) return;
    set(this.#slider, { max: steps.length - 1, "aria-valuetext": steps[at].text }).value = at;
    fill(this.#svg, chart(steps, at, this.#plot.clientWidth, this.#plot.clientHeight));
    fill(
      this.#buttons,
      button("‹", () => this.#choose(this.#at - 1), { "aria-label": "One shot back" }),
      button(this.#playing ? "Stop" : "Replay", () => this.#play(), { "data-key": "play" }),
      button("›", () => this.#choose(this.#at + 1), { "aria-label": "One shot on" }),
      this.step && button(this.#lastLabel, () => this.toLatest(), { class: "primary" }),
    );
  }

  #line(step, index, isShown) {
    const flags = step.flags.filter((flag) => flag.event === step.event).map((flag) => h("small", {}, flag.message));
    const words = [
      h("span", { class: "number" }, step.shot?.number),
      step.shot && chip(step.shot.colour),
      h("span", {}, step.text, flags),
    ];
    return h(
      "li",
      {},
      button(words, () => this.#choose(index), {
        "data-key": step.event,
        "aria-current": isShown && "step",
        tabindex: -1,
      }),
    );
  }
}
