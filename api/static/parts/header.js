// The bar across the top of every page.

import { playersPage, subject } from "../lib/addresses.js";
import { h } from "../lib/dom.js";
import { session } from "../lib/session.js";

export const link = (href, label, attributes) => h("a", { class: "button", href, ...attributes }, label);

export const playerLink = (name, attributes) => link(playersPage(name), name, { class: "players-name", ...attributes });

export const playerLinks = (players) =>
  [...new Set(Object.values(players))].map((name) => playerLink(name, { class: "button quiet" }));

export const saveGame = (id) =>
  link(`/api/games/${id}?download=true`, "Save game", { class: "button quiet", download: `winkeye-game-${id}.json` });

export function header(title, ...children) {
  document.title = `${title} · winkeye`;
  const home = h(
    "a",
    { class: "brand", href: "/", "aria-label": "winkeye: all tables" },
    h("img", { src: "/static/icon.svg", alt: "" }),
    h("span", {}, "winkeye"),
  );
  return h("header", { class: "bar" }, home, h("h1", {}, title), children, session.demo && demoNotice(session.demo));
}

function demoNotice({ desk_port: port }) {
  return h(
    "p",
    { class: "demo-notice" },
    "This is a demo, of a rendered game. Nothing here is kept.",
    port && session.scorer && link(`http://${location.hostname}:${port}/desk`, "Back to the desk"),
  );
}

/** The table's or game's number in the page's address. */
export const numberInPath = () => Number(subject);
