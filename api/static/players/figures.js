// The figures from a player's shots. Each opens to the shots that it rests on.

import { fill, h, panel } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { plural, sideName } from "../lib/words.js";

const cm = (mm) => `${(mm / 10).toFixed(mm < 100 ? 1 : 0)} cm`;
const seconds = (value) => `${Math.round(value)} s`;

const rangeName = ({ from_mm: from, to_mm: to }) =>
  from === null
    ? "Not known"
    : !to
      ? `${from / 10} cm or more`
      : from
        ? `${from / 10} to ${to / 10} cm`
        : `Under ${to / 10} cm`;

export function figurePanels({ figures, results }) {
  if (!figures.shots) return panel("figures", "Shots", hint("Figures appear once a camera has followed a whole game."));
  const games = new Map(results.map((game) => [game.id, game]));
  const { bring_ins: bringIns, sent_off: off, time_per_shot: time, swings } = figures;

  const cite = (shot, value) => {
    const sides = ["blue_red", "green_yellow"].map((side) => sideName(side, games.get(shot.game_id).players));
    const where = `${sides.join(" v ")} · shot ${shot.number}${shot.provisional ? " · in doubt" : ""}`;
    return h(
      "li",
      {},
      h(
        "a",
        { href: `/games/${shot.game_id}#event-${shot.event}` },
        h("span", {}, shot.text, h("small", {}, where)),
        h("b", { "data-doubt": shot.provisional }, value),
      ),
    );
  };

  /** A season has thousands of shots, so a list is made when it is opened. */
  const figure = (label, middle, { count, shots }, unit) => {
    const line = [h("span", {}, label), middle, h("span", { class: "count" }, plural(count, "shot"))];
    if (!count) return h("div", { class: "figure" }, line);
    const list = h("ol", { class: "shots" });
    const cited = () => shots.map((shot) => cite(shot, shot.value !== null && unit(shot.value)));
    return h("details", { ontoggle: () => fill(list, cited()) }, h("summary", { class: "figure" }, line), list);
  };

  const median = (label, each, unit) => figure(label, h("b", {}, each.count ? unit(each.median) : "–"), each, unit);

  const byRange = (ranges) => {
    const most = Math.max(1, ...ranges.map(({ count }) => count));
    return ranges
      .filter((range) => range.from_mm !== null || range.count)
      .map((range) => figure(rangeName(range), h("i", { "--share": range.count / most }), range, cm));
  };

  return [
    panel(
      "figures",
      `${plural(figures.shots, "shot")} in ${plural(figures.games, "game")}`,
      median("Bring-ins: median distance from the pot", bringIns, cm),
      median("Median time for a shot", time, seconds),
      figure(
        `Winks sent off${off.winks > off.own_winks ? `, ${off.own_winks} of the colour played` : ""}`,
        h("b", {}, off.winks),
        off,
        (winks) => plural(winks, "wink"),
      ),
      hint("A camera sees what a shot did, and not what was meant. So these are counts, with no rate of success."),
    ),
    panel("figures", "Pots, by distance from the pot", byRange(figures.pots)),
    panel("figures", "Squops, by distance between the winks", byRange(figures.squops)),
    swings.length > 0 &&
      panel(
        "figures",
        "The shots that swung the score most",
        h(
          "ol",
          { class: "shots" },
          swings.map((shot) => cite(shot, `${shot.before} → ${shot.after}`)),
        ),
        hint("The side’s points if the game had ended then, before and after the shot."),
      ),
  ];
}
