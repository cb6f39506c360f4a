// A transparent scoreboard and mat, to lay over a video stream.

import { fill, h } from "../lib/dom.js";
import { Feed } from "../lib/feed.js";
import { MatView } from "../mat/view.js";
import { numberInPath } from "../parts/header.js";
import { scoreboard } from "../parts/scoreboard.js";
import { ofTable } from "../parts/standing.js";
import { badge } from "../parts/status.js";
import { clockFace, turnLine } from "../parts/turn.js";

const mat = new MatView();
const [scores, turn, clock, status] = [h("div", { class: "scores" }), h("div"), h("div"), h("div")];
const total = h("p", { class: "match-line" });
const feed = new Feed(numberInPath(), draw);
const withMat = new URLSearchParams(location.search).get("mat") !== "no";
const main = h(
  "main",
  { hidden: true },
  h("div", { class: "bug" }, total, scores, h("div", { class: "state-of-play" }, status, turn, clock)),
  withMat && mat.element,
);
document.body.replaceChildren(main);
setInterval(drawClock, 250);

function draw() {
  const { state, staleSince } = feed;
  if (!state) return;
  const standing = ofTable(state);
  main.hidden = false;
  document.body.toggleAttribute("data-stale", Boolean(staleSince));
  fill(scores, scoreboard(standing));
  fill(total, state.match_line);
  fill(status, badge(state, staleSince));
  fill(turn, turnLine(state, state.players));
  mat.show(standing);
  drawClock();
}

function drawClock() {
  if (feed.state) fill(clock, clockFace(feed.state, feed.serverTime));
}
