// What several of the desk's panels have.

import { h } from "../lib/dom.js";

export const tag = (kind, words) => h("span", { class: `tag ${kind}` }, words);

export const progressBar = (label) => h("progress", { "aria-label": label, hidden: true });

/** A button that asks for a file. */
export function fileButton(label, attributes, chosen) {
  const onchange = ({ target }) => {
    const [file] = target.files;
    target.value = "";
    if (file) chosen(file);
  };
  return h("label", { class: "button" }, label, h("input", { type: "file", class: "unseen", onchange, ...attributes }));
}

const CODES = {
  spectators: ["Spectators", "Scan to follow every table"],
  public: ["Spectators at home", "Send this link to friends elsewhere"],
  scorer: ["Scorer", "Keep this to yourself: it can change everything"],
};

export function codeCard({ kind, table, url, qr }) {
  const [title, words] = CODES[kind] ?? [`Table ${table}`, "Scan to time and score your game"];
  return h(
    "figure",
    { class: "code", "aria-label": title },
    h("img", { src: qr, alt: `QR code: ${title}` }),
    h(
      "figcaption",
      {},
      h("h3", {}, title),
      h("p", {}, words),
      h("a", { href: url }, new URL(url).search ? "Open the link" : url),
    ),
  );
}

export const NOT_THE_SCORER =
  "The desk is only for the scorer. Start winkeye again on the laptop: it opens the desk, and play isn’t disturbed.";
