// Everything that the scorer has at a table and a spectator doesn't.

import { h } from "../lib/dom.js";
import { Questions } from "../reading/questions.js";
import { Bell } from "./bell.js";
import { Controls } from "./controls.js";
import { Correction } from "./correction.js";
import { Writer } from "./writer.js";

export function scorersTools(feed, board, table, redraw) {
  const [writer, bell] = [new Writer(feed), new Bell()];
  const correction = new Correction(writer, board, table, redraw);
  const controls = new Controls(writer, bell, () => correction.begin());
  const picture = (_, index) =>
    h("img", {
      class: "picture",
      src: `/api/tables/${table}/doubts/${index}/picture?version=${feed.state.version}`,
      alt: "The winks in question, enlarged",
      onerror: (event) => event.target.remove(),
    });
  const questions = new Questions(
    picture,
    (index, picks) => writer.post(`doubts/${index}`, { picks }),
    () => correction.standing || correction.begin(),
    ({ event }) => writer.delete(`answers/${event}`),
  );
  setInterval(() => feed.state && bell.watch(feed.state, feed.serverTime), 250);
  addEventListener("click", () => feed.state && controls.draw());
  return {
    correction,
    elements: [
      controls.quick,
      questions.element,
      controls.calls,
      questions.given,
      correction.editor.element,
      controls.element,
    ],
    draw() {
      bell.watch(feed.state, feed.serverTime);
      questions.show(feed.state.doubts, feed.state.answers);
      controls.draw();
      correction.draw();
    },
  };
}
