// A table with no camera, on the players' own phone: the clock, the rounds and the result.

import { fill, h } from "../lib/dom.js";
import { Feed } from "../lib/feed.js";
import { hint } from "../lib/forms.js";
import { keepsScoreAt } from "../lib/session.js";
import { SIDES, sideName } from "../lib/words.js";
import { chip } from "../mat/wink.js";
import { billing, standingsLink } from "../parts/billing.js";
import { header, link, numberInPath } from "../parts/header.js";
import { alarm, finalWords, staleAlarm } from "../parts/status.js";
import { clockFace } from "../parts/turn.js";
import { Bell } from "../scorer/bell.js";
import { Writer } from "../scorer/writer.js";
import { TimerSteps } from "../scorer/timer-steps.js";

const table = numberInPath();
const [feed, bell] = [new Feed(table, draw), new Bell()];
const steps = keepsScoreAt(table) && new TimerSteps(new Writer(feed), bell);

const [alarms, bill] = [h("div", { class: "alarms", role: "status" }), h("div", { class: "billing" })];
const [sides, face, links] = [h("div", { class: "pair" }), h("div", { class: "face" }), h("nav", { class: "row" })];
const silence = h("div", { class: "silence", role: "status" });
const main = h(
  "main",
  { class: "timer", hidden: true },
  bill,
  sides,
  face,
  silence,
  steps ? steps.element : hint("To run this clock, scan the table’s QR code."),
  links,
);
document.body.replaceChildren(header(`Table ${table}`), alarms, main);
setInterval(tick, 250);

function draw() {
  const { state } = feed;
  fill(alarms, staleAlarm(feed), state?.trouble && alarm(state.trouble));
  if (!state) return;
  main.hidden = false;
  document.body.toggleAttribute("data-stale", Boolean(feed.staleSince));
  const side = (name) =>
    h(
      "h3",
      { class: name },
      h(
        "div",
        {},
        SIDES[name].map((each) => chip(each)),
      ),
      sideName(name, state.players),
    );
  fill(sides, Object.keys(SIDES).map(side));
  fill(bill, billing(steps ? { ...state, next_fixture: null } : state));
  fill(links, link(`/tables/${table}`, "The table’s page", { class: "button quiet" }), standingsLink(state));
  tick();
}

function tick() {
  const { state, serverTime } = feed;
  if (!state) return;
  const [kind, words] = finalWords(state);
  const outcome = () => [
    state.result && h("strong", { class: "score", "data-doubt": state.provisional }, state.result.text),
    h("span", { class: `tag status ${kind}` }, words),
  ];
  const phase = state.phase === "squidge_off" ? "timed" : state.phase;
  fill(face, phase === "over" || state.void ? outcome() : clockFace({ ...state, phase }, serverTime));
  bell.watch(state, serverTime);
  fill(silence, bell.warning && alarm(bell.warning));
  if (steps) steps.draw();
}
