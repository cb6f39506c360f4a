// What the timer asks of the players at each point of a game.

import { button, fill, h } from "../lib/dom.js";
import { ask, field, hint } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { write } from "../lib/server.js";
import { singly } from "../lib/taps.js";
import { COLOURS, capital, colourAndPlayer, versus } from "../lib/words.js";
import { chip } from "../mat/wink.js";
import { link } from "../parts/header.js";
import { fixtureAwaited, fixtureOnOffer, giveBack, typeFixturesResult } from "./fixtures.js";
import * as forms from "./game-forms.js";
import { rename } from "./record-forms.js";

const SHOT_S = 30;

export class TimerSteps {
  #writer;
  #bell;
  #problem = new Problem();
  #step = h("div", { class: "stack step" });
  #rest = h("div", { class: "row" });
  /** When the opponents began to time the present shot. */
  #shotTimedAt = null;
  element = h("section", { class: "stack" }, this.#problem.element, this.#step, this.#rest);

  constructor(writer, bell) {
    [this.#writer, this.#bell] = [writer, bell];
  }

  draw() {
    const { phase, clock, fixture, last_event: last, void: isVoid } = this.#writer.state;
    const [isOver, awaited] = [phase === "over" || isVoid, fixtureAwaited(this.#writer.state)];
    if (!clock.running) this.#shotTimedAt = null;
    const steps = { timed: this.#timed, rounds: this.#rounds };
    const step = isOver ? this.#after : phase === "rounds" || clock.started ? steps[phase] : this.#before;
    fill(this.#step, (fixture?.status === "forfeited" ? this.#forfeited : (step ?? this.#endings)).call(this));
    fill(
      this.#rest,
      last && this.#opens("Undo", forms.undo),
      !isOver && button(clock.started ? "Pot-out or result" : "Type result", () => this.#typeResult()),
      !isOver && phase !== "rounds" && button("Time limit", () => this.#askLimit()),
      !isOver && !awaited && button("Names", () => rename({ ...this.#writer.state, id: this.#writer.state.game_id })),
      fixture?.status === "playing" && button("Give the fixture back", () => giveBack(this.#writer.state.fixture)),
      !isOver && button("Test bell", () => this.#bell.ring()),
    );
  }

  #before() {
    const { first } = this.#writer.state;
    const offer = this.#offer();
    if (fixtureAwaited(this.#writer.state)) return [offer, this.#opens("Another game instead", forms.newGame)];
    if (first) return [this.#sends("Start the clock", { type: "start" }, "primary big"), offer];
    return [
      h("h2", {}, "Who won the squidge-off?"),
      this.#colours((colour) => ({ type: "start", first: colour })),
      hint("The clock starts when you choose. Keep this page open, with the volume up."),
      offer,
    ];
  }

  #forfeited() {
    return [this.#offer() || this.#opens("New game", forms.newGame, "big"), hint("A result still counts if you give one.")];
  }

  #typeResult() {
    const awaited = fixtureAwaited(this.#writer.state);
    return awaited ? typeFixturesResult(this.#writer, awaited) : forms.typeResult(this.#writer);
  }

  #timed() {
    if (this.#writer.state.clock.paused) return this.#sends("Start the clock again", { type: "resume" }, "primary big");
    const takenS = this.#shotTimedAt && Math.floor((performance.now() - this.#shotTimedAt) / 1000);
    const timing = (at) => () => {
      this.#shotTimedAt = at();
      this.draw();
    };
    const isSlow = takenS >= SHOT_S;
    return [
      this.#sends(
        isSlow ? "Stop the clock until it is played" : "Stop the clock",
        { type: "pause" },
        isSlow ? "primary big" : "big",
      ),
      takenS === null
        ? button(
            "Time this shot",
            timing(() => performance.now()),
          )
        : button(
            isSlow ? "30 seconds are up. Dismiss" : "Stop timing this shot",
            timing(() => null),
          ),
      takenS !== null && h("p", { class: "shot-clock" }, `${takenS} s`),
      hint("Once a side has taken 30 seconds over a shot, its opponents may stop the clock."),
    ];
  }

  #rounds() {
    const { round, to_play: colour, players, first, last_step: last, view } = this.#writer.state;
    if (view.kind === "live") return hint("The camera is counting the turns.");
    if (round === 0 && !["turn", "pass", "shot"].includes(last?.type))
      return [h("h2", {}, "Who is playing?"), this.#colours((each) => ({ type: "turn", colour: each, round: 0 }))];
    return [
      h("h2", {}, chip(colour), ` ${colourAndPlayer(colour, players)} to play`),
      this.#sends(`${capital(colour)} has played`, { type: "pass", colour, played: true }, "primary big"),
      hint(`Tap once for each whole turn. Each round ends with ${first}.`),
    ];
  }

  #after() {
    const { result, provisional, table, void: isVoid } = this.#writer.state;
    if (!result && !isVoid) return this.#endings();
    if (provisional) return link(`/tables/${table}`, "Settle what is in doubt", { class: "button primary big" });
    return this.#offer() || this.#opens("New game", forms.newGame, "primary big");
  }

  #endings() {
    return [
      h("h2", {}, "What was the result?"),
      this.#opens("Photograph the mat", forms.usePhoto, "primary big"),
      this.#opens("Give four counts or the score", forms.typeResult, "big"),
    ];
  }

  #offer() {
    const [next, wait] = [fixtureOnOffer(this.#writer.state), this.#writer.state.next_waits];
    return (
      next && [
        h("h2", {}, `Round ${next.round}: ${versus(next)}`),
        wait
          ? h("p", { class: "waits" }, wait)
          : this.#does("Start this fixture", () => this.#writer.startFixture(next.id), "primary big", next.id),
      ]
    );
  }

  #colours(eventFor) {
    const { players } = this.#writer.state;
    const one = (colour) => this.#sends([chip(colour), colourAndPlayer(colour, players)], eventFor(colour), "big");
    return h("div", { class: "pair" }, COLOURS.map(one));
  }

  #opens(label, form, style) {
    return button(label, () => form(this.#writer), { class: style });
  }

  #sends(label, event, style) {
    return this.#does(label, () => this.#writer.post("events", event), style, JSON.stringify(event));
  }

  #does(label, work, style, key) {
    return button(label, () => singly(() => this.#problem.attempt(work)), { class: style, "data-key": key });
  }

  #askLimit() {
    const { game_id: game, clock } = this.#writer.state;
    const minutes = { type: "number", inputmode: "decimal", min: 0.01, max: 1440, step: "any", required: true };
    ask({
      title: "Time limit",
      fields: field("Minutes", { ...minutes, name: "minutes", value: clock.limit_s / 60 }),
      verb: "Set the limit",
      submit: (form) => write("PATCH", `/api/games/${game}`, { limit_s: form.get("minutes") * 60 }, { game }),
    });
  }
}
