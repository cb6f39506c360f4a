// The verdict on a camera's set-up, for the scorer and for whoever aims a phone.

import { h } from "../lib/dom.js";
import { capital } from "../lib/words.js";

export function verdictOn({ checks, status, sees_mat: seesMat }) {
  const faults = checks.filter((check) => !check.ok).length;
  const [kind, words] = faults
    ? ["doubt", "Needs attention"]
    : seesMat && checks.length
      ? ["live", "Ready to play"]
      : ["plain", "Not ready yet"];
  const line = ({ name, ok, message }) =>
    h(
      "li",
      { "data-ok": ok },
      h("span", { class: "mark", role: "img", "aria-label": ok ? "Good" : "Change this" }, ok ? "✓" : "!"),
      h("span", {}, h("b", {}, capital(name.replaceAll("_", " "))), message),
    );
  return [
    h("p", {}, h("span", { class: `tag status ${kind}` }, words)),
    h("p", {}, status),
    h("ul", { class: "checks" }, checks.map(line)),
  ];
}
