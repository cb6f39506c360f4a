// The two sides, their colours' tiddlies, and the score between them.

import { h } from "../lib/dom.js";
import { SIDES, capital, pointsText, sideName } from "../lib/words.js";
import { chip } from "../mat/wink.js";

const COUNTED = { potted: "potted", free: "free", squopped: "squopped", unplayed: "unplayed", unseen: "not seen" };

export function scoreboard(standing, withNeeds = false) {
  const { score, scoreInDoubt, caption, warning, remark } = standing;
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
    withNeeds && score && standing.needs && Object.keys(SIDES).map((name) => need(name, standing)),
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

/** Such as "Needs 2 more tiddlies on red for 5½ points". */
function need(name, { needs, score, ranges, countsInDoubt }) {
  const { tiddlies, ways } = needs[name] ?? {};
  const inDoubt = Boolean(countsInDoubt) || Object.values(ranges ?? {}).some(([least, most]) => least !== most);
  const attributes = { class: `need ${name}`, "data-doubt": inDoubt };
  if (!ways)
    return h("p", attributes, score[name] === "6" ? "Holds first and second place" : "Can’t gain by adding tiddlies");
  const points = ways.map((way) => pointsText(way.score[name]));
  const how = ways.map(({ colour }, n) => (points[n] === points[n + 1] ? colour : `${colour} for ${points[n]}`));
  const count = h("b", {}, tiddlies === 1 ? "1 more tiddly" : `${tiddlies} more tiddlies`);
  const unit = points.at(-1) === "1" ? "point" : "points";
  return h("p", attributes, inDoubt ? "Probably needs " : "Needs ", count, ` on ${how.join(" or ")} ${unit}`);
}

function row(colour, { position, tiddlies, ranges, countsInDoubt, points, toPlay }) {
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
      points && h("small", {}, ` ${pointsText(points[colour])} ${points[colour] === "1" ? "pt" : "pts"}`),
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
