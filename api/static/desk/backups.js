// Saving a backup, and restoring one.

import { button, fill, h, panel } from "../lib/dom.js";
import { download } from "../lib/download.js";
import { hint } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { plural } from "../lib/words.js";
import { desk } from "./requests.js";
import { askWhichBackup } from "./restoring.js";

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
    button("Restore", () => askWhichBackup(desk.state)),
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
