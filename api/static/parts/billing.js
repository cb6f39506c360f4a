// A table's place in a tournament: its round or its match's total, and who is on next.

import { h } from "../lib/dom.js";
import { teamName, versus } from "../lib/words.js";
import { link } from "./header.js";

export function billing({ fixture, next_fixture: next, match_line: total, phase, players }) {
  const isFree = phase === "over" || !Object.keys(players).length;
  const isAdjusted = fixture?.score && fixture.adjusted.blue_red !== fixture.score.blue_red;
  return [
    total ? h("p", { class: "match-line" }, total) : fixture && h("p", {}, `Round ${fixture.round} of the draw`),
    fixture?.status === "forfeited" && fixture.absent.length > 0 && h("p", {}, `Forfeited: ${teamName(fixture.absent)} withdrew`),
    isAdjusted && h("p", {}, `${fixture.adjusted.text} with handicaps`),
    next && isFree && !total && h("p", {}, `Next: ${versus(next)}`),
  ];
}

/** Once a fixture is over, its players are led on to whatever follows it. */
export function standingsLink({ fixture, next_fixture: next, next_stage: stage, phase }) {
  if (stage) return link(`/tournaments/${stage.id}`, `Next stage: ${stage.name}`);
  const id = (phase === "over" ? (next ?? fixture) : (fixture ?? next))?.tournament;
  return id && link(`/tournaments/${id}`, "Standings and draw", { class: "button quiet" });
}
