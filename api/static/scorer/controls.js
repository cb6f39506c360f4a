// The scorer's buttons for one table.

import { button, fill, h, panel } from "../lib/dom.js";
import { ask, hint } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { send } from "../lib/server.js";
import { session } from "../lib/session.js";
import { singly } from "../lib/taps.js";
import { COLOURS, capital, versus } from "../lib/words.js";
import { chip } from "../mat/wink.js";
import { link } from "../parts/header.js";
import { ADD_A_PHOTO } from "../reading/more-photos.js";
import { fixtureOnOffer } from "./fixtures.js";
import * as forms from "./game-forms.js";
import { confirmResult, rename, summary } from "./record-forms.js";

const RULED_ON = ["out_of_turn", "squopped_wink_moved", "other_colour_moved", "put_back_too_close"];

const askAboutMat = (table, shown) =>
  ask({
    title: shown ? "Show spectators the real mat?" : "Hide the real mat?",
    fields: h(
      "p",
      {},
      shown
        ? "Anyone who can watch will see a picture of this table’s mat after each shot, now and in replays. It is cropped to the mat, but hands may show, so ask the players first."
        : "No more pictures are taken for spectators, and this table’s earlier ones are hidden too.",
    ),
    verb: shown ? "Show it" : "Hide it",
    submit: () => send("PUT", `/api/tables/${table}/real-mat`, { shown }),
  });

export class Controls {
  #writer;
  #bell;
  #edit;
  #timeline;
  #past;
  #problem = new Problem();
  #quick = h("div", { class: "actions" });
  #rest = h("div", { class: "stack" });
  /** What the scorer must decide now. */
  calls = h("section", { class: "panel calls", "aria-label": "For the scorer to decide" });
  /** The buttons used during play, which stay under the thumb on a phone. */
  quick = h("section", { class: "quick", "aria-label": "Play" }, this.#problem.element, this.#quick);
  element = panel("controls", "Scorer", this.#rest);

  constructor(writer, bell, edit, timeline, past) {
    [this.#writer, this.#bell, this.#edit, this.#timeline, this.#past] = [writer, bell, edit, timeline, past];
  }

  draw() {
    const {
      phase,
      clock,
      to_play: colour,
      last_event: last,
      last_shot: shot,
      camera,
      table,
      ending,
      shows_mat: showsMat,
      void: isVoid,
    } = this.#writer.state;
    const opens = (label, form, enabled = true) => button(label, () => form(this.#writer), { disabled: !enabled });
    const [clockLabel, type] =
      phase === "timed" && !clock.started
        ? ["Start clock", "start"]
        : clock.paused
          ? ["Resume", "resume"]
          : ["Pause", "pause"];
    // While an earlier shot is on show, no button acts on the live game.
    fill(
      this.#quick,
      this.#timeline.step
        ? [
            button("Go to this shot", () => singly(() => this.#past.bringIntoView()), { class: "half" }),
            button("Return to the live game", () => singly(() => this.#timeline.toLatest()), { class: "primary half" }),
          ]
        : [
            this.#sends(clockLabel, { type }, { disabled: phase !== "timed" || isVoid, "data-key": "clock" }),
            this.#sends("Pass", { type: "pass" }, { disabled: !colour || isVoid }),
            opens("Undo", forms.undo, last),
            button("Edit winks", this.#edit),
          ],
    );
    fill(this.calls, this.#calls());
    fill(
      this.#rest,
      h(
        "div",
        { class: "actions" },
        opens("Whose turn", forms.setTurn, colour || ending === "rounds"),
        opens("Last shot", forms.amendShot, shot),
        opens("Foul", forms.ruleOnShot, shot),
        opens("End game", forms.endGame, phase !== "over" && (last || colour)),
        opens("Use a photo", forms.usePhoto),
        opens("Type result", forms.typeResult),
        opens("New game", forms.newGame),
        button("Names", () => this.#rename()),
        session.scorer && link(`/tables/${table}/setup`, "Camera"),
        !camera && link(`/tables/${table}/timer`, "Timer"),
        button("Test bell", () => this.#bell.ring()),
        session.scorer &&
          (camera || showsMat) &&
          button(showsMat ? "Hide real mat" : "Show real mat", () => askAboutMat(table, !showsMat)),
      ),
      clock.running && !this.#bell.isReady && hint("Tap this page once, or it can’t sound when time is up."),
      camera && hint(`Camera: ${camera.status}`),
    );
  }

  #calls() {
    const { phase, flags, provisional, result, view, players, whole_mat: wholeMat, void: isVoid } = this.#writer.state;
    const call = (words, ...buttons) => [h("h3", {}, words), h("div", { class: "row" }, buttons)];
    const isNamed = Object.keys(players).length > 0;
    const winner = (colour) =>
      this.#sends([chip(colour), capital(colour)], { type: "start", first: colour }, { "aria-label": capital(colour) });
    const answers = ({ kind, event }) =>
      RULED_ON.includes(kind)
        ? ["accept", "replay"].map((decision, n) =>
            this.#sends(["Let it stand", "Replay it"][n], { type: "ruling", event, decision }),
          )
        : kind === "gap" && phase !== "over" && button("Whose turn", () => forms.setTurn(this.#writer));
    const [next, wait] = [fixtureOnOffer(this.#writer.state), this.#writer.state.next_waits];
    return [
      this.#writer.state.paused_by_restart &&
        !isVoid &&
        call(
          "winkeye was restarted, which paused this game’s clock.",
          this.#sends("Start the clock again", { type: "resume" }, { class: "primary" }),
        ),
      next &&
        call(
          `Round ${next.round}: ${versus(next)}`,
          button(
            "Start this fixture",
            () => singly(() => this.#problem.attempt(() => this.#writer.startFixture(next.id))),
            { class: "primary", "data-key": next.id },
          ),
          wait && hint(wait),
        ),
      phase === "squidge_off" &&
        (isNamed || view.kind === "live") &&
        call("Who won the squidge-off? The clock starts when you choose.", COLOURS.map(winner)),
      phase === "squidge_off" &&
        !isNamed &&
        !next &&
        call(
          "Give the players’ names to put this game in the standings.",
          button("Set up the game", () => forms.newGame(this.#writer), { class: "primary" }),
        ),
      flags.map((flag) => call(flag.message, answers(flag))),
      isVoid && call("This game is void.", link(`/games/${this.#writer.state.game_id}`, "Restore it on its page")),
      !wholeMat &&
        call(
          "That photo seems to show only part of the mat. If all four corners are in it, mark them.",
          button("Mark the corners", () => forms.usePhoto(this.#writer, true)),
        ),
      forms.mayAddAPhoto(this.#writer) && button(ADD_A_PHOTO, () => forms.addPhoto(this.#writer)),
      phase === "over" &&
        !result &&
        !isVoid &&
        call(
          "The game is over, but it has no result yet.",
          button("Give the result", () => forms.typeResult(this.#writer), { class: "primary" }),
        ),
      result &&
        provisional &&
        wholeMat &&
        call(
          "This result is provisional. Settle what is in doubt, or take it as it stands.",
          button("Confirm the result", () => singly(() => this.#confirm())),
        ),
      phase === "over" &&
        !isNamed &&
        call(
          "This game counts in the standings once it has names.",
          button("Give the names", () => this.#rename()),
        ),
      result &&
        !provisional &&
        !next &&
        call(
          "The result is saved.",
          button("Next game", () => forms.newGame(this.#writer), { class: "primary" }),
        ),
    ];
  }

  #sends(label, event, attributes) {
    const tap = () => singly(() => this.#problem.attempt(() => this.#writer.post("events", event)));
    return button(label, tap, { "data-key": JSON.stringify(event), ...attributes });
  }

  #rename() {
    const { game_id: id, players, match, mode, first } = this.#writer.state;
    rename({ id, players, match, mode, first });
  }

  #confirm() {
    const { game_id: id, score } = this.#writer.state;
    return this.#problem.attempt(async () => {
      const game = await summary(id);
      if (game.result?.text !== score.text)
        throw new Error("The result changed just now. Check it, then confirm it again.");
      await confirmResult(game);
    });
  }
}
