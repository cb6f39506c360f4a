// Replaying a game: the shot on show with its buttons, the chart as a slider, the turning points and the commentary.

import { analysisOf } from "../analysis/link.js";
import { ARROWS, button, fill, h, panel, s, set } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { setFragment } from "../lib/fragment.js";
import { session } from "../lib/session.js";
import { chip } from "../mat/wink.js";
import { LEFT, RIGHT, chart } from "./chart.js";
import { link } from "./header.js";
import { askForNote, starOf, textOf } from "./notes.js";

const PLAY_EVERY_MS = 1400;
const CLOCKWORK = ["pause", "resume", "tick"];
const [SHOTS_A_TURNING_POINT, MOST_TURNING_POINTS] = [12, 5];

export const isAStep = (step) => !CLOCKWORK.includes(step.type) && step.phase !== "squidge_off";

function turningPoints(steps) {
  const shots = steps.filter((step) => step.shot);
  const heaviest = shots.filter(({ shot }) => shot.weight > 0).sort((a, b) => b.shot.weight - a.shot.weight);
  const chosen = heaviest.slice(0, Math.min(MOST_TURNING_POINTS, Math.round(shots.length / SHOTS_A_TURNING_POINT)));
  return steps.filter((step) => chosen.includes(step));
}

export class Timeline {
  #game = null;
  #steps = [];
  /** The index of the event being replayed, or null for the latest. */
  #event = null;
  #playing = null;
  #page;
  #svg = s("svg", { "aria-hidden": "true" });
  #slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Replay the game",
    oninput: () => this.#choose(this.#slider.valueAsNumber),
  });
  #plot = h("div", { class: "plot", "--left": `${LEFT}px`, "--right": `${RIGHT}px` }, this.#svg, this.#slider);
  #words = h("p", { class: "words" });
  #buttons = h("div", { class: "row" });
  #study = h("div", { class: "row" });
  #lines = h("ol");
  #turns = h("ol");
  bar = h("section", { class: "last-shot", "aria-label": "The shot" }, this.#words, this.#buttons, this.#study);
  chart = panel("timeline", "Tiddlies and score", this.#plot);
  turningPoints = panel("turning-points", "Turning points", this.#turns);
  commentary = panel("commentary", "Commentary", this.#lines);

  /**
   * The page gives its `lastLabel`, the `fragment(event)` of a step's address, and `reload()` for when a note is saved.
   * Its `onchange` is called for each step, and `onreturn` on going back to the latest.
   */
  constructor(page) {
    this.#page = page;
    new ResizeObserver(() => this.#draw()).observe(this.#plot);
    document.addEventListener("keydown", (event) => this.#key(event));
  }

  /** The step being replayed, if any. */
  get step() {
    return this.#steps.find((step) => step.event === this.#event);
  }

  /** The game and the step whose words are on show. */
  get moment() {
    return this.#steps.length ? { game: this.#game, step: this.#steps[this.#at] } : null;
  }

  show(game, steps) {
    [this.#game, this.#steps] = [game, steps.filter((step) => isAStep(step) && (!step.quiet || step.note))];
    if (!this.step && this.#event !== null) {
      this.#event = null;
      setFragment("");
    }
    this.#draw();
  }

  /** The buttons that act on what the board shows. */
  offer(standing) {
    fill(
      this.#study,
      !standing.veil && link(analysisOf(standing), "Try a shot", { "data-key": "try" }),
      session.scorer && this.moment && button("Note", () => askForNote(this.#game, this.moment.step, this.#page.reload)),
    );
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

  /** In a field, a dialog or the editor, the arrows have work of their own. */
  #key(event) {
    const [way] = ARROWS[event.key] ?? [];
    const isTaken = event.target.closest("input, select, textarea, dialog, [data-editing]");
    if (!way || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#choose(this.#at + way);
  }

  #choose(index) {
    this.#stop();
    this.#go(index);
  }

  #go(index) {
    this.#event = Math.max(0, index) < this.#steps.length - 1 ? this.#steps[Math.max(0, index)].event : null;
    setFragment(this.#event === null ? "" : this.#page.fragment(this.#event));
    if (this.#event === null) {
      this.#stop();
      this.#lines.scrollTop = 0;
      this.#page.onreturn();
    }
    this.#draw();
    this.#page.onchange();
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
    const [steps, at, turning] = [this.#steps, this.#at, turningPoints(this.#steps)];
    const lines = (some) => some.map((step) => this.#line(step, step === steps[at]));
    [this.chart.hidden, this.turningPoints.hidden] = [steps.length < 2, !turning.length];
    fill(this.#lines, steps.length ? lines(steps).reverse() : h("li", {}, hint("Nothing has happened yet.")));
    fill(this.#turns, lines(turning));
    fill(this.#words, steps.length > 0 && words(steps[at]));
    if (this.step)
      this.#lines.scrollTop = this.#lines.querySelector("[aria-current]").offsetTop - this.#lines.clientHeight / 3;
    fill(
      this.#buttons,
      !this.chart.hidden && [
        button("‹", () => this.#choose(this.#at - 1), { "aria-label": "One shot back" }),
        button("›", () => this.#choose(this.#at + 1), { "aria-label": "One shot on" }),
        button(this.#playing ? "Stop" : "Replay", () => this.#play(), { "data-key": "play" }),
        this.step && button(this.#page.lastLabel, () => this.toLatest(), { class: "primary" }),
      ],
    );
    if (this.chart.hidden) return;
    set(this.#slider, { max: steps.length - 1, "aria-valuetext": steps[at].text }).value = at;
    fill(this.#svg, chart(steps, at, turning, this.#plot.clientWidth, this.#plot.clientHeight));
  }

  #line(step, isShown) {
    const attributes = { "data-key": step.event, "aria-current": isShown && "step", tabindex: -1 };
    return h(
      "li",
      {},
      button(words(step), () => this.goTo(step.event), attributes),
    );
  }
}

function words({ shot, text, flags, event, note }) {
  const own = flags.filter((flag) => flag.event === event).map((flag) => h("small", {}, flag.message));
  return [
    h("span", { class: "number" }, shot?.number),
    shot && chip(shot.colour),
    h("span", { class: "said" }, text, starOf(note), textOf(note), own),
  ];
}
