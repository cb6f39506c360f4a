// A sheet of the codes, to print and cut up.

import { button, fill, h } from "../lib/dom.js";
import { hint, tick } from "../lib/forms.js";
import { eventually } from "../lib/server.js";
import { isLocal, session } from "../lib/session.js";
import { header, link } from "../parts/header.js";
import { alarm } from "../parts/status.js";
import { NOT_THE_SCORER, codeCard } from "./parts.js";

const codes = session.scorer ? await eventually("/api/desk/codes") : [];
const sheet = h("main", { class: "sheet" });
const draw = (withScorer) => fill(sheet, codes.filter(({ kind }) => withScorer || kind !== "scorer").map(codeCard));

document.body.replaceChildren(
  header(
    "Codes",
    h(
      "nav",
      { class: "about" },
      link("/desk", "Desk"),
      button("Print", () => print()),
    ),
  ),
  h(
    "div",
    { class: "alarms" },
    session.scorer
      ? [
          isLocal && alarm("Phones can’t open these until “Let phones join” is on at the desk."),
          hint("Print them in the hall, since they hold the laptop’s address on its present network."),
          h("div", {}, tick("Include the scorer’s code", { onchange: ({ target }) => draw(target.checked) })),
        ]
      : alarm(NOT_THE_SCORER),
  ),
  sheet,
);
draw(false);
