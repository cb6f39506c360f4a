// The forms that change a table's game.

import { h, set } from "../lib/dom.js";
import { field, hint, menu, radios, tick } from "../lib/forms.js";
import { COLOURS, capital, winkName } from "../lib/words.js";
import { showsPlay } from "../parts/standing.js";
import { askForCorners, sendPhoto } from "../reading/upload.js";
import { ResultFields, colourChoice, finishingFields, finishingFrom, gameFields } from "./fields.js";
import { nameFields, namesFrom } from "./names.js";

const counting = (most) => Array.from({ length: most + 1 }, (_, n) => [n, n]);

export function newGame(writer) {
  const { mode, match, fixture, phase, last_shot: played } = writer.state;
  writer.ask({
    title: "New game",
    fields: [
      played &&
        phase !== "over" &&
        h("p", { class: "alarm" }, "This table’s game isn’t over. It will be kept as it stands, with no result."),
      (fixture || writer.state.next_fixture) &&
        hint("This is for a game outside the draw. It won’t count in the tournament."),
      nameFields({ match: fixture ? null : match }),
      gameFields({ mode }),
    ],
    verb: "Start the game",
    submit: (form, post) =>
      post("games", { ...namesFrom(form), mode: form.get("mode"), first: form.get("first") || null }),
  });
}

/** The table's next fixture, unless that would cut a game short or leave its result in doubt. */
export function fixtureOnOffer({ next_fixture: next, fixture, phase, clock, result, provisional, void: isVoid }) {
  const isFree = isVoid || (phase === "over" ? result && !provisional : !fixture && !clock.started);
  return isFree ? next : null;
}

export function undo(writer) {
  const { event, text } = writer.state.last_event;
  writer.ask({
    title: "Take this back?",
    fields: h("p", {}, text),
    verb: "Take it back",
    subject: (state) => state.last_event?.event,
    submit: (_, post) => post("events", { type: "undo", event }),
  });
}

export function setTurn(writer) {
  const { players, clock, to_play: colour, shots_left: shots, free_turns: freeTurns } = writer.state;
  const round = writer.state.ending === "rounds" ? 5 : writer.state.round;
  const mayBeTimed = round === null || clock.remaining_s > 0;
  const shotsLeft = menu("Shots left in the turn", { name: "shots" }, counting(6).slice(1), shots);
  const onchange = ({ target }) => (shotsLeft.querySelector("select").value = target.value === colour ? shots : 1);
  writer.ask({
    title: "Whose turn is it?",
    fields: [
      set(colourChoice("To play", players, colour), { onchange }),
      h(
        "div",
        { class: "pair" },
        shotsLeft,
        menu("Round", { name: "round" }, [...(mayBeTimed ? [["", "Time isn’t up yet"]] : []), ...counting(5)], round),
      ),
      freeTurns !== null && menu("Free turns left", { name: "free_turns" }, counting(12), freeTurns),
    ],
    verb: "Set the turn",
    submit(form, post) {
      const number = (name) => (form.get(name) ? Number(form.get(name)) : null);
      return post("events", {
        type: "turn",
        colour: form.get("colour"),
        shots: number("shots"),
        round: number("round"),
        timed: (round !== null && number("round") === null) || null,
        free_turns: number("free_turns"),
      });
    },
  });
}

export function ruleOnShot(writer) {
  const { last_shot: shot, last_step: last } = writer.state;
  const decisions = [
    ["accept", "Let it stand"],
    ["replay", "Replay it"],
  ];
  writer.ask({
    title: `A foul on shot ${shot.number}`,
    fields: [
      h("p", {}, shot.commentary),
      radios("The opponents choose", "decision", decisions),
      last.event !== shot.event && hint(`This came after it, and still stands: ${last.text}.`),
    ],
    verb: "Save the ruling",
    subject: (state) => state.last_shot?.event,
    submit: (form, post) => post("events", { type: "ruling", event: shot.event, decision: form.get("decision") }),
  });
}

export function amendShot(writer) {
  const { players, position, last_shot: shot } = writer.state;
  const winks = position.winks
    .filter((wink) => wink.state !== "potted")
    .map((wink) => [wink.id, capital(winkName(wink))]);
  writer.ask({
    title: `Shot ${shot.number}`,
    fields: [
      h("p", {}, shot.commentary),
      colourChoice("Played by", players, shot.colour),
      [...shot.off_mat, ""].map((id) =>
        menu(
          id || !shot.off_mat.length ? "Went off the mat" : "Also went off",
          { name: "off" },
          [["", "No wink"], ...winks],
          id,
        ),
      ),
    ],
    verb: "Save",
    subject: (state) => state.last_shot?.event,
    submit(form, post) {
      return post("events", {
        type: "amend",
        event: shot.event,
        colour: form.get("colour"),
        off_mat: form.getAll("off").filter(Boolean),
      });
    },
  });
}

export function endGame(writer) {
  const { view, score, position, finishing_order: finished } = writer.state;
  const isPottedOut = finished.length > 0;
  if (!isPottedOut && !(view.has_score && showsPlay(position))) return typeResult(writer, "What was the result?");
  const scoring = score
    ? `The winks as they are drawn give ${score.text}. If they are out of date, type the result.`
    : "";
  writer.ask({
    title: "End the game now?",
    fields: [hint(`${scoring} Undo reopens the game.`), finishingFields(isPottedOut)],
    verb: "End the game",
    submit(form, post) {
      const isFollowed = isPottedOut && !form.getAll("finished").some(Boolean) && finished.every((tied) => !tied[1]);
      return post("events", { type: "end", finishing_order: isFollowed ? [] : finishingFrom(form) });
    },
  });
}

export function typeResult(writer, title = "Type the result") {
  const result = new ResultFields(writer.state.players);
  writer.ask({
    title,
    fields: [replacing(writer.state), result.elements],
    verb: "Save the result",
    submit: async (form, post) => post("events", await result.event(form)),
  });
}

/** With `isMarking`, the last photo is offered again, to have its corners marked. */
export function usePhoto(writer, isMarking = false) {
  const { to_play: colour, game_id: game } = writer.state;
  const last = isMarking && writer.lastPhoto?.game === game ? writer.lastPhoto : null;
  const uses = [
    ["final", "The end of the game"],
    ["correction", "How the game stands"],
    ...(colour ? [["shot", "The mat after the next shot"]] : []),
  ];
  // A second reading of a shot's photo is no second shot.
  const use = last?.use === "shot" ? "correction" : (last?.use ?? "final");
  writer.ask({
    title: "Use a photo",
    fields: [
      replacing(writer.state),
      field("Photo", { type: "file", name: "photo", accept: "image/*,.heic", required: !last }),
      hint(
        last
          ? `Unless you choose another, ${last.file.name} is read again.`
          : "Take it from above, with all four corners of the mat in view and no hands.",
      ),
      tick("I’ll mark the mat’s corners", { name: "marking", checked: isMarking }),
      radios("It shows", "as", uses, use),
      h("div", { class: "if-final" }, finishingFields(false)),
    ],
    verb: "Read the photo",
    submit(form, post, cancelled) {
      const order = form.get("as") === "final" ? finishingFrom(form) : [];
      const query = new URLSearchParams([["as", form.get("as")], ...order.map((each) => ["finishing_order", each])]);
      const file = form.get("photo").name ? form.get("photo") : last.file;
      const read = (photo, signal) => post(`photos?${query}`, photo, signal).catch(askForTheOrder);
      writer.lastPhoto = { game, file, use: form.get("as") };
      return (form.has("marking") ? askForCorners : sendPhoto)(file, read, { cancelled });
    },
  });
}

function askForTheOrder(error) {
  if (error.code !== "bad_event" || !error.message.includes("finishing_order")) throw error;
  throw new Error("More than one colour has potted out. Say who finished in what order, then read the photo again.");
}

const replacing = ({ result }) =>
  result &&
  h("p", { class: "alarm" }, `This replaces the result of ${result.text}. For another game, press “New game” first.`);
