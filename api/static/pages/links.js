// Each table's QR code, to print and put on the table.

import { button, h } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { eventually } from "../lib/server.js";
import { isLocal, session } from "../lib/session.js";
import { header, link } from "../parts/header.js";
import { alarm } from "../parts/status.js";

const links = session.scorer ? await eventually("/api/links") : [];

const card = ({ table, url, qr }) =>
  h(
    "section",
    { class: "panel table-code", "aria-label": `Table ${table}` },
    h("h3", {}, `Table ${table}`),
    h("img", { src: qr, alt: `QR code of table ${table}` }),
    h("p", {}, "Scan to time and score your game"),
    link(url, "Open the link", { class: "button quiet" }),
  );

document.body.replaceChildren(
  header("Tables’ codes", h("nav", { class: "about" }, session.scorer && button("Print", () => print()))),
  h(
    "div",
    { class: "alarms" },
    session.scorer
      ? hint("Whoever scans a code can change that table’s present game, and nothing else.")
      : alarm("Only the scorer may see these. Open the scorer’s link in this browser."),
    session.scorer && isLocal && alarm("Phones can’t open these until “Let phones join” is on at the desk."),
  ),
  h("main", { class: "table-codes" }, links.map(card)),
);
