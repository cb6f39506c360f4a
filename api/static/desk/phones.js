// Letting phones join, their codes, and whether any has got through.

import { button, fill, h, panel } from "../lib/dom.js";
import { ask, field, hint, menu, tick } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { get } from "../lib/server.js";
import { singly } from "../lib/taps.js";
import { plural } from "../lib/words.js";
import { link } from "../parts/header.js";
import { alarm } from "../parts/status.js";
import { codeCard, tag } from "./parts.js";
import { change, desk } from "./requests.js";

const problem = new Problem();
const joining = tick("Let phones join", { role: "switch", onclick: toggle });
const [news, cards, buttons] = [
  h("div", { class: "stack", role: "status" }),
  h("div", { class: "stack" }),
  h("div", { class: "row" }),
];
const advice = h(
  "details",
  {},
  h("summary", {}, "If a phone can’t open the code"),
  h(
    "ol",
    {},
    h("li", {}, "Join the phone to the laptop’s Wi-Fi, and turn off its mobile data."),
    h("li", {}, "If the laptop asks whether Python may accept connections, allow it, on public networks too."),
    h("li", {}, "Guest Wi-Fi often keeps devices apart. Join the laptop and the phones to one phone’s hotspot."),
  ),
);
const networks = h("div");
let [codes, codesAreFor] = [[], null];

export const element = panel("phones", "Phones", joining, problem.element, news, networks, cards, advice, buttons);

export function draw(state) {
  const isReached = state.public_url || (state.lan && state.on_network);
  joining.control.checked = state.lan;
  advice.hidden = !state.lan;
  fill(news, state.lan ? whoHasJoined(state) : hint("Only this laptop can open winkeye from the hall."));
  fill(networks, state.lan && networkMenu(state));
  fill(cards, isReached && codes.filter(({ kind }) => ["spectators", "public"].includes(kind)).map(codeCard));
  fill(
    buttons,
    isReached && [button("Show the scorer’s code", showScorersCode), link("/desk/codes", "Print the codes")],
    button("Public address", askForAddress, { class: "quiet" }),
  );
  fetchCodes(JSON.stringify([state.hall_urls[0], state.public_url]));
}

function whoHasJoined({ on_network: onNetwork, phones, moved_at: movedAt }) {
  if (!onNetwork) return alarm("This laptop is on no network. Join the hall’s Wi-Fi, or a phone’s hotspot.");
  return [
    movedAt && alarm(`The laptop’s address changed at ${movedAt}, so the old codes won’t work. Scan or print these.`),
    h(
      "p",
      {},
      phones ? tag("live", `${plural(phones, "phone")} got through`) : tag("doubt", "No phone has got through yet"),
    ),
  ];
}

function networkMenu({ networks: all, hall_address: chosen, on_network: onNetwork }) {
  if (all.length < (onNetwork ? 2 : 1)) return null;
  const onchange = ({ target }) => problem.attempt(() => change("PATCH", "", { hall_address: target.value || null }));
  const options = all.map(({ name, address, is_virtual: isVirtual }) => [
    address,
    `${name}, ${address}${isVirtual ? " (a VPN or the like)" : ""}`,
  ]);
  return menu("The phones’ network", { onchange }, [["", "Let winkeye choose"], ...options], chosen ?? "");
}

async function fetchCodes(addresses) {
  if (addresses === codesAreFor) return;
  [codes, codesAreFor] = [[], addresses];
  fill(cards);
  const fetched = await get("/api/desk/codes").catch(() => null);
  if (!fetched) codesAreFor = null;
  else if (addresses === codesAreFor) {
    codes = fetched;
    draw(desk.state);
  }
}

/** The switch shows what the server has done, not what was asked. */
function toggle(event) {
  event.preventDefault();
  const lan = !desk.state.lan;
  const submit = () => change("PATCH", "", { lan });
  if (lan || !desk.state.phones) return singly(() => problem.attempt(submit));
  ask({
    title: "Shut phones out?",
    fields: hint("Every phone loses its page, and a phone that is a camera stops sending."),
    verb: "Shut them out",
    submit,
  });
}

function showScorersCode() {
  const dialog = h(
    "dialog",
    { "aria-label": "The scorer’s code", onclose: () => dialog.remove() },
    h(
      "form",
      { method: "dialog" },
      codes.filter(({ kind }) => kind === "scorer").map(codeCard),
      h("button", {}, "Hide it"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}

function askForAddress() {
  ask({
    title: "Public address",
    fields: [
      field("Your tunnel’s or proxy’s address", {
        name: "url",
        value: desk.state.public_url,
        placeholder: "https://winks.example.org",
        autocapitalize: "none",
      }),
      hint("Spectators’ links then lead there, and only the scorer may send photos. Leave it blank if you have none."),
    ],
    verb: "Save the address",
    submit: (form) => change("PATCH", "", { public_url: form.get("url") }),
  });
}
