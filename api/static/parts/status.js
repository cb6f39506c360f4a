// How far a table's state can be trusted, and what is wrong.

import { h } from "../lib/dom.js";
import { when } from "../lib/words.js";

export function badge({ view, provisional, result, void: isVoid }, isStale) {
  const [kind, words] = isStale
    ? ["fault", "Out of date"]
    : {
        live: ["live", "Live"],
        last_seen: ["doubt", "Not live: as last seen"],
        photo: ["plain", `From a photo at ${view.photo_at && when(view.photo_at)}`],
        entered: ["plain", "Entered by hand"],
        not_seen: ["plain", "Not yet seen"],
        final: finalWords({ result, provisional, void: isVoid }),
      }[isVoid ? "final" : view.kind];
  return h("span", { class: `tag status ${kind}` }, words);
}

/** For a game that is over: a tag's kind, and its words. */
export function finalWords({ result, provisional, void: isVoid }) {
  if (!result) return isVoid ? ["plain", "Void"] : ["doubt", "Over, with no result"];
  return provisional ? ["doubt", "Final, not confirmed"] : ["final", "Final"];
}

export const alarm = (words) => h("p", { class: "alarm" }, words);

export function staleAlarm({ staleSince, isMissing, asOf }) {
  if (isMissing) return alarm(["This table isn’t in use. ", h("a", { href: "/" }, "See the tables and results.")]);
  const since = (staleSince ?? asOf)?.toLocaleTimeString();
  if (staleSince) return alarm(`Out of date: nothing has come from the server since ${since}. Trying to reconnect.`);
  return asOf && h("p", { class: "hint" }, `As it stood at ${since}. This site catches up every few minutes.`);
}

export function troubles({ trouble, camera, view }) {
  const unwatched = camera && !camera.sees_mat && view.kind !== "final";
  return [trouble, camera?.trouble ?? (unwatched && camera.status)].filter(Boolean).map(alarm);
}
