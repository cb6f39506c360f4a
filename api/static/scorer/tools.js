// Everything that the scorer has at a table and a spectator doesn't.

import { Problem } from "../lib/problem.js";
import { Questions, pictureAt } from "../reading/questions.js";
import { Bell } from "./bell.js";
import { Controls } from "./controls.js";
import { Correction } from "./correction.js";
import { theTable } from "./drafted.js";
import { PastShot } from "./past-shot.js";
import { Writer } from "./writer.js";

export function scorersTools(feed, board, timeline, table, redraw) {
  const [writer, bell] = [new Writer(feed), new Bell()];
  writer.onchange = redraw;
  const correction = new Correction(board, `draft-${table}`, redraw, {
    subject: () => theTable(feed.state),
    post: (body, meant) => writer.post("events", body, meant),
  });
  const past = new PastShot(board, redraw, () => feed.refresh());
  const controls = new Controls(writer, bell, () => correction.begin(), timeline, past);
  const questions = new Questions(
    (_, index, choice) => pictureAt(`/api/tables/${table}/doubts/${index}/picture?version=${feed.state.version}`, choice),
    (index, picks) => writer.post(`doubts/${index}`, { picks }),
    () => correction.begin(),
    ({ event }) => writer.delete(`answers/${event}`),
    board.scores,
  );
  const forTheLiveGame = [questions.element, controls.calls, questions.given, controls.element];
  let revision = null;
  setInterval(() => feed.state && bell.watch(feed.state, feed.serverTime), 250);
  addEventListener("click", () => feed.state && controls.draw());
  return {
    elements: [controls.quick, past.place, forTheLiveGame.slice(0, 3), correction.editor.element, controls.element],
    /** What a draft has the board show. */
    get standing() {
      return correction.standing ?? past.correction.standing;
    },
    follow(steps) {
      const { game_id: id, event_count: count } = feed.state;
      if (revision !== `${id} ${count}`) Problem.clearOld();
      revision = `${id} ${count}`;
      correction.follow();
      past.follow({ ...feed.state, id, revision, steps }, correction.drafted ? undefined : timeline.step);
    },
    draw() {
      bell.watch(feed.state, feed.serverTime);
      questions.show(feed.state.doubts, feed.state.answers, feed.state.phase !== "over");
      controls.draw();
      for (const element of forTheLiveGame) element.inert = Boolean(timeline.step);
      correction.draw();
      past.draw();
    },
  };
}
