// The list of tournaments, and the form for a new one.

import { published } from "../lib/addresses.js";
import { h, panel } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { eventually } from "../lib/server.js";
import { session } from "../lib/session.js";
import { teamName } from "../lib/words.js";
import { header, link } from "../parts/header.js";
import { entryForm } from "../tournaments/entry-form.js";
import { FORMATS } from "../tournaments/plan-fields.js";

const [tournaments, tables] = await Promise.all(["/api/tournaments", "/api/tables"].map(eventually));

function row({ id, name, format, winner, finished, closed, match_line: total }) {
  const state = total ?? (winner ? `Won by ${teamName(winner)}` : closed ? "Closed" : finished ? "Over" : "In play");
  return h("li", {}, link(`/tournaments/${id}`, [name, h("small", {}, `${FORMATS[format]} · ${state}`)]));
}

document.body.replaceChildren(
  header("Tournaments"),
  h(
    "main",
    { class: "tournaments" },
    panel(
      "listed",
      "Tournaments",
      tournaments.length ? h("ol", { class: "stack" }, tournaments.map(row)) : hint("There is none yet."),
      session.scorer ? link("/links", "Tables’ QR codes") : !published && hint("To make one, open the scorer’s link."),
    ),
    session.scorer && entryForm(tables.length),
  ),
);
