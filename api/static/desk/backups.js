// Saving a backup, and restoring one.

import { button, fill, h, panel } from "../lib/dom.js";
import { download } from "../lib/download.js";
import { ask, field, hint, menu } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { plural } from "../lib/words.js";
import { alarm } from "../parts/status.js";
import { progressBar } from "./parts.js";
import { desk, upload } from "./requests.js";

const [news, problem] = [h("div", { class: "stack", role: "status" }), new Problem()];

export const element = panel(
  "backups",
  "Back up",
  news,
  problem.element,
  h(
    "div",
    { class: "row" },
    button("Save a backup", () => problem.attempt(save)),
    button("Restore", askWhich),
  ),
);

export function draw({ games, folder, restored }) {
  fill(
    news,
    hint(
      `${plural(games, "game")} in `,
      h("code", {}, folder),
      ". Keep a backup off this laptop. It holds cameras’ passwords.",
    ),
    restored && h("p", {}, restored),
  );
}

/** Fetched first, so that a refusal is shown and not saved as if it were the backup. */
async function save() {
  const reply = await fetch("/api/desk/backup").catch(() => null);
  if (!reply) throw new Error("winkeye didn’t answer. Check that it is running, and try again.");
  if (!reply.ok) throw new Error((await reply.json()).error.message);
  download(reply.headers.get("Content-Disposition").match(/"(.*)"/)[1], await reply.blob());
}

function askWhich() {
  const { backups, games, tables } = desk.state;
  const when = (saved) => new Date(saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const kept = backups.map(({ name, saved }) => [name, `${when(saved)}: ${name}`]);
  const [file, bar] = [field("The file", { type: "file", name: "file" }), progressBar("Sending")];
  const onchange = ({ target }) => (file.hidden = Boolean(target.value));
  ask({
    title: "Restore a backup",
    fields: [
      tables.some((table) => table.in_play) && alarm("A game is in play. It will be replaced too."),
      kept.length > 0 && menu("Backup", { name: "kept", onchange }, [["", "A file that I saved"], ...kept]),
      file,
      hint(
        `It takes the place of all that is here, with its ${plural(games, "game")}. That is backed up first, so you can undo it.`,
      ),
      bar,
    ],
    verb: "Restore it",
    submit(form, cancelled) {
      if (form.get("kept")) return upload("/restore", { kept: form.get("kept") }, null, bar);
      if (!form.get("file").name) throw new Error("Choose the backup’s file.");
      return upload("/restore", {}, form.get("file"), bar, cancelled);
    },
  });
}
