// The chosen wink: where it is, what it is worth, and what is over and under it.

import { whatIf } from "../analysis/what-if.js";
import { button, h } from "../lib/dom.js";
import { capital, fromThePot, listed, stateName, winkName } from "../lib/words.js";
import { inPlay } from "../mat/equipment.js";
import { winksOver, winksUnder } from "../mat/piles.js";
import { chip } from "../mat/wink.js";

export function inspector(standing, wink, close) {
  const { position } = standing;
  const [over, under] = [winksOver, winksUnder].map((find) => listed(find(position, wink.id).map(winkName)));
  const lines = [
    over && `It is covered by ${over}, so it can’t be played.`,
    under && (over ? `It is on ${under}.` : `It is on ${under}, which the squidger may go on to touch.`),
    wink.seen === false && wink.state === "potted" && "It wasn’t seen there.",
  ];
  return [
    h("h3", {}, chip(wink.colour), `${capital(winkName(wink))}: ${stateName(wink)}`),
    button("×", close, { class: "quiet", "aria-label": "Close" }),
    lines.filter(Boolean).map((line) => h("p", {}, line)),
    worth(standing, wink),
  ];
}

/** Where the page gives no score, there is none to suppose a change to. */
export function worth({ position, score, points, scoreInDoubt }, wink) {
  const supposed = score && points ? whatIf(position, wink) : [];
  return [
    inPlay(wink) && h("p", {}, wink.mm ? `${fromThePot(wink)}, centre to centre.` : "Its exact place isn’t known."),
    supposed.map(([title, words]) =>
      h("p", { class: "what-if", "data-doubt": scoreInDoubt }, h("b", {}, `${title}${scoreInDoubt ? ", probably" : ""}: `), words),
    ),
  ];
}
