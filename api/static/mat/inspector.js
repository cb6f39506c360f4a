// What is over and under the chosen wink, and what a shot from it may touch.

import { button, h } from "../lib/dom.js";
import { capital, listed, stateName, winkName } from "../lib/words.js";
import { winksOver, winksUnder } from "./piles.js";
import { chip } from "./wink.js";

export function inspector(position, wink, close) {
  const [over, under] = [winksOver, winksUnder].map((find) => listed(find(position, wink.id).map(winkName)));
  const lines = [
    under && `Under it: ${under}.`,
    over && `It is covered by ${over}, so it can’t be played.`,
    wink.state === "free" &&
      (under
        ? `A shot from it may follow through to ${under}, and to no other wink.`
        : "Nothing is under it, so a shot from it may touch no other wink."),
    !wink.mm && ["free", "squopped"].includes(wink.state) && "Its exact place isn’t known.",
    wink.seen === false && wink.state === "potted" && "It wasn’t seen there.",
  ];
  return [
    h("h3", {}, chip(wink.colour), `${capital(winkName(wink))}: ${stateName(wink)}`),
    button("×", close, { class: "quiet", "aria-label": "Close" }),
    lines.filter(Boolean).map((line) => h("p", {}, line)),
  ];
}
