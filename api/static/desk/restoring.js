// @ts-check
// Choosing a backup, seeing what restoring it would lose, and restoring it.

import { fill, h } from "../lib/dom.js";
import { ask, field, hint, menu } from "../lib/forms.js";
import { plural, sideName } from "../lib/words.js";
import { alarm } from "../parts/status.js";
import { progressBar } from "./parts.js";
import { change, upload } from "./requests.js";

/** @typedef {import("winkeye-api").components["schemas"]} Schemas */

// Long enough to reach for Cancel. After that the restore can't be stopped, and Cancel is turned off.
const SECOND_THOUGHTS_MS = 2500;

/** @param {string} date */
const when = (date) => new Date(date).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** @param {Schemas["DeskState"]} state */
export function askWhichBackup({ backups, tables }) {
  const kept = backups.map(({ name, saved, games }) => [
    name,
    `${when(saved)}, ${games === null ? "unreadable" : plural(games, "game")}: ${name}`,
  ]);
  const file = field("The file", { type: "file", name: "file", onchange: look });
  const [preview, bar] = [h("div", { class: "stack", role: "status" }), progressBar("Sending")];
  ask({
    title: "Restore a backup",
    fields: [
      tables.some((table) => table.in_play) && alarm("A game is in play. It will be replaced too."),
      kept.length > 0 && menu("Backup", { name: "kept", onchange: look }, [["", "A file that I saved"], ...kept]),
      file,
      preview,
      hint("All that is here is backed up first, so you can undo it. Hidden pictures and cancelled links stay so."),
      bar,
    ],
    verb: "Restore it",
    submit: restore,
  });
  const [dialog, form] = [preview.closest("dialog"), preview.closest("form")];
  const [cancel, verb] = [...form.querySelectorAll("button")].slice(-2);
  let looking = new AbortController();
  verb.disabled = true;

  /**
   * @param {string} path
   * @param {AbortSignal} [signal]
   */
  function sendChoice(path, signal) {
    const data = new FormData(form);
    const name = data.get("kept");
    return upload(path, name ? { kept: name } : {}, name ? null : data.get("file"), bar, signal);
  }

  async function look() {
    looking.abort();
    const { signal } = (looking = new AbortController());
    file.hidden = Boolean(new FormData(form).get("kept"));
    verb.disabled = true;
    fill(preview);
    if (!file.hidden && !file.control.files.length) return;
    try {
      const found = await sendChoice("/restore/preview", signal);
      if (signal.aborted) return;
      fill(preview, describe(found));
      verb.disabled = false;
    } catch (error) {
      if (!signal.aborted) fill(preview, alarm(/** @type {Error} */ (error).message));
    }
  }

  /**
   * @param {FormData} _
   * @param {AbortSignal} cancelled
   */
  async function restore(_, cancelled) {
    const [choice, finished] = [looking.signal, new AbortController()];
    try {
      verb.textContent = "Restoring in a moment…";
      await new Promise((resolve) => setTimeout(resolve, SECOND_THOUGHTS_MS));
      if (cancelled.aborted) return;
      if (choice.aborted) throw new Error("You chose another backup, so nothing was restored.");
      [cancel.disabled, verb.textContent] = [true, "Restoring…"];
      dialog.addEventListener("cancel", (/** @type {Event} */ event) => event.preventDefault(), finished);
      await sendChoice("/restore");
      await change("GET", "");
    } finally {
      finished.abort();
      [cancel.disabled, verb.textContent] = [false, "Restore it"];
    }
  }
}

/** @param {Schemas["RestorePreview"]} preview */
function describe({ held, tournaments, lost, changed, tournaments_lost: tournamentsLost }) {
  const [newest] = held.newest;
  const latest = newest ? ` Its newest game is from ${when(newest.created)}.` : "";
  return [
    h("p", {}, `It has ${plural(held.count, "game")} and ${plural(tournaments, "tournament")}.${latest}`),
    lost.count > 0 && alarm(`You would lose ${some(lost)}.`),
    changed.count > 0 && alarm(`You would lose the latest of ${some(changed)}.`),
    tournamentsLost > 0 && alarm(`You would lose the present draw of ${plural(tournamentsLost, "tournament")}.`),
    lost.count + changed.count + tournamentsLost === 0 && h("p", {}, "No game or draw that is here would be lost."),
  ];
}

/** @param {Schemas["SomeGames"]} games */
function some({ count, newest }) {
  const named = newest.map(({ players, result }) =>
    [sideName("blue_red", players), result?.text ?? "v", sideName("green_yellow", players)].join(" "),
  );
  return `${plural(count, "game")}: ${named.join("; ")}${count > named.length ? "; and more" : ""}`;
}
