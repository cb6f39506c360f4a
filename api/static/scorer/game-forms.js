// The forms that change a table's game.

import { h, set } from "../lib/dom.js";
import { field, hint, menu, radios, tick } from "../lib/forms.js";
import { get, write } from "../lib/server.js";
import { showsPlay } from "../parts/standing.js";
import { ADD_A_PHOTO, HOW_TO_ADD, wantsAPhoto, withPhotos } from "../reading/more-photos.js";
import { askForCorners, sendPhoto } from "../reading/upload.js";
import { ResultFields, colourChoice, finishingFields, finishingFrom, gameFields } from "./fields.js";
import { leavingWarning, undoWarning } from "./fixtures.js";
import { nameFields, namesFrom } from "./names.js";
import { amendingForm, rulingForm } from "./shot-forms.js";

const counting = (most) => Array.from({ length: most + 1 }, (_, n) => [n, n]);

const isInPlay = ({ phase, clock, last_shot: shot, void: isVoid }) =>
  phase !== "over" && !isVoid && (clock.started || Boolean(shot));

export function newGame(writer) {
  const { mode, match, fixture, table } = writer.state;
  const wasInPlay = isInPlay(writer.state);
  writer.ask({
    title: "New game",
    fields: [
      leavingWarning(writer.state),
      (fixture || writer.state.next_fixture) &&
        hint("This is for a game outside the draw. It won’t count in the tournament."),
      nameFields({ match: fixture ? null : match }),
      gameFields({ mode }),
    ],
    verb: "Start the game",
    subject: isInPlay,
    async submit(form, post) {
      const game = { ...namesFrom(form), mode: form.get("mode"), first: form.get("first") || null };
      try {
        await post("games", game);
      } catch (error) {
        const isOvertaken = !wasInPlay && ["stale", "other_game"].includes((error.cause ?? error).code);
        if (!isOvertaken || !(await nameTheGameInPlay(table, game))) throw error;
      }
    },
  });
}

/** The players didn't wait for their names to be typed. Says whether the table's game had none, and has taken them. */
async function nameTheGameInPlay(table, game) {
  const { game_id: id, players, phase, first, void: isVoid } = await get(`/api/tables/${table}`);
  if (Object.keys(players).length || phase === "over" || isVoid) return false;
  await write("PATCH", `/api/games/${id}`, { ...game, first: first ?? game.first }, { game: id });
  return true;
}

export function undo(writer) {
  const { event, text } = writer.state.last_event;
  writer.ask({
    title: "Take this back?",
    fields: [h("p", {}, text), undoWarning(writer.state)],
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

const lastShot = (state) => state.last_shot?.event;

export function ruleOnShot(writer) {
  const { last_shot: shot, last_step: last } = writer.state;
  writer.ask({ ...rulingForm(shot, last.event !== shot.event), subject: lastShot });
}

export function amendShot(writer) {
  const { players, position, last_shot: shot } = writer.state;
  writer.ask({ ...amendingForm(shot, position.winks, players), subject: lastShot });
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
    fields: [replacing(writer.state) || (isInPlay(writer.state) && hint("Saving a result ends the game.")), result.elements],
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
      const read = (photos, signal) => readPhotos(writer, post, query, photos, signal);
      writer.lastPhoto = { game, file, use: form.get("as") };
      return (form.has("marking") ? askForCorners : sendPhoto)(file, read, { cancelled });
    },
  });
}

/** Only while the game stands as this page's last photo left it. */
export const mayAddAPhoto = ({ state, lastRead: last }) =>
  last?.game === state.game_id &&
  last.event === state.last_step?.event &&
  wantsAPhoto(state, last.photos.getAll("photo").length);

export function addPhoto(writer) {
  const { photos, query } = writer.lastRead;
  // As in usePhoto, it is no second shot.
  if (query.get("as") === "shot") query.set("as", "correction");
  writer.ask({
    title: ADD_A_PHOTO,
    fields: [
      writer.state.answers.length > 0 && h("p", { class: "alarm" }, "That drops your answers. Cancel keeps them."),
      field("Photo", { type: "file", name: "photo", accept: "image/*,.heic", required: true }),
      hint(HOW_TO_ADD),
    ],
    verb: "Read them together",
    subject: (state) => state.last_step?.event,
    submit: (form, post, cancelled) => readPhotos(writer, post, query, withPhotos(photos, form.get("photo")), cancelled),
  });
}

async function readPhotos(writer, post, query, photos, cancelled) {
  const { game_id: game, last_step: step } = await post(`photos?${query}`, photos, cancelled).catch(askForTheOrder);
  writer.lastRead = { game, event: step.event, query, photos };
  writer.onchange?.();
}

function askForTheOrder(error) {
  if (error.code !== "bad_event" || !error.message.includes("finishing_order")) throw error;
  throw new Error("More than one colour has potted out. Say who finished in what order, then read the photo again.");
}

const replacing = ({ result }) =>
  result &&
  h("p", { class: "alarm" }, `This replaces the result of ${result.text}. For another game, press “New game” first.`);
