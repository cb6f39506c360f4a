// On the set-up page: keeping the frames that the camera judged by, and saving a game's as a report.

import { button, fill, h, panel } from "../lib/dom.js";
import { ask, hint, tick } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { get, send } from "../lib/server.js";
import { link } from "../parts/header.js";
import { alarm } from "../parts/status.js";

const megabytes = (bytes) => `${Math.ceil(bytes / 1e6).toLocaleString("en-GB")} MB`;

export class Keeping {
  #problem = new Problem();
  #switch = tick("Keep the frames", { onchange: ({ target }) => this.#turn(target.checked) });
  #kept = h("div", { class: "stack" });
  #turns = 0;
  element = panel("keeping", "Reports", this.#switch, this.#problem.element, this.#kept);

  constructor(cameraAddress) {
    this.address = `${cameraAddress}/keeping`;
  }

  /** A reply that was on its way when the box was ticked mustn't untick it. */
  async refresh() {
    const turns = this.#turns;
    const keeping = await get(this.address);
    if (turns === this.#turns && !this.element.hasAttribute("aria-busy")) this.#show(keeping);
  }

  #turn(on) {
    this.#turns += 1;
    return this.#problem.attempt(async () => this.#show(await send("PUT", this.address, { on })));
  }

  #show({ on, most_bytes: most, games, trouble }) {
    this.#switch.control.checked = on;
    const row = ({ id, bytes }) =>
      h(
        "li",
        { class: "row" },
        h("a", { href: `/games/${id}` }, `Game ${id}`),
        hint(megabytes(bytes)),
        link(`/api/games/${id}/report`, "Save a report", { download: true }),
      );
    fill(
      this.#kept,
      hint(
        `A report shows how the camera judged a game, so that its mistakes can be studied. Frames are cropped to the mat, but show whoever leans over it. They stay on this computer, and past ${most / 1e9} GB the oldest are deleted.`,
      ),
      trouble && alarm(trouble),
      games.length > 0 && [
        h("ul", { class: "stack" }, games.map(row)),
        button("Delete the kept frames", () => this.#delete(), { class: "quiet" }),
      ],
    );
  }

  #delete() {
    ask({
      title: "Delete this table’s kept frames?",
      fields: hint("No report can then be saved of these games. Their records and results stay."),
      verb: "Delete them",
      submit: async () => this.#show(await send("DELETE", this.address)),
    });
  }
}
