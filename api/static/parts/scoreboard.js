// The two sides, their colours' tiddlies, and the score between them.

import { h } from "../lib/dom.js";
import { SIDES, capital, pointsText, pointsValue, sideName } from "../lib/words.js";
import { chip } from "../mat/wink.js";

const PLACES = ["1st", "2nd", "3rd", "4th"];
const COUNTED = { potted: "potted", free: "free", squopped: "squopped", unplayed: "unplayed", unseen: "not seen" };

export function scoreboard(standing, withPlaces = false) {
  const { score, scoreInDoubt, caption, warning, remark } = standing;
  standing = withPlaces ? standing : { ...standing, points: null };
  return h(
    "div",
    { class: "scoreboard" },
    side("blue_red", standing),
    h(
      "div",
      { class: "total" },
      h("span", { class: "caption" }, caption),
      score && h("strong", { class: "score", "data-doubt": scoreInDoubt }, score.text),
      warning ? h("span", { class: "tag doubt" }, warning) : remark && h("span", { class: "caption" }, remark),
    ),
    side("green_yellow", standing),
  );
}

function side(name, standing) {
  const title = sideName(name, standing.players);
  return h(
    "div",
    { class: `side ${name}` },
    h("h3", { title }, title),
    SIDES[name].map((colour) => row(colour, standing)),
  );
}

/** Such as "=2nd, 1½ pts". */
function place(colour, points) {
  const all = Object.values(points);
  const above = all.filter((each) => pointsValue(each) > pointsValue(points[colour])).length;
  const tied = all.filter((each) => each === points[colour]).length > 1 ? "=" : "";
  return `${tied}${PLACES[above]}, ${pointsText(points[colour])} ${points[colour] === "1" ? "pt" : "pts"}`;
}

function row(colour, { position, tiddlies, ranges, countsInDoubt, points, toPlay, scoreInDoubt }) {
  const [least, most] = ranges?.[colour] ?? [];
  const inDoubt = Boolean(countsInDoubt) || least !== most;
  const counts = Object.entries(COUNTED)
    .map(([state, word]) => [
      position.winks.filter((wink) => wink.colour === colour && wink.state === state).length,
      word,
    ])
    .filter(([count]) => count);
  return h(
    "div",
    { class: "colour", "data-colour": colour, "data-to-play": toPlay === colour },
    chip(colour),
    h(
      "span",
      { class: "name" },
      capital(colour),
      points && h("small", { "data-doubt": scoreInDoubt }, ` ${place(colour, points)}`),
    ),
    tiddlies && [
      h(
        "span",
        { class: "counts" },
        counts.map(([count, word]) => [h("span", {}, h("b", {}, count), ` ${word}`), " "]),
      ),
      h(
        "span",
        { class: "tally", "data-doubt": inDoubt },
        h("strong", { class: "tiddlies" }, tiddlies[colour]),
        h("small", {}, least !== most ? `${least} to ${most}` : tiddlies[colour] === 1 ? "tiddly" : "tiddlies"),
      ),
    ],
  );
}
