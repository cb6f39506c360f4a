// One game in a list.

import { h } from "../lib/dom.js";
import { sideName, tableName, when } from "../lib/words.js";

export function gameRow({ id, table, created, match, players, result, provisional, over, struck, void: isVoid }) {
  const lack = isVoid ? "void" : over ? "no result" : "not finished";
  return h(
    "li",
    {},
    h(
      "a",
      { href: `/games/${id}`, "data-key": id },
      h("span", {}, sideName("blue_red", players)),
      h("strong", { "data-doubt": provisional }, result?.text ?? "v"),
      h("span", {}, sideName("green_yellow", players)),
      h(
        "small",
        {},
        [tableName(table), when(created), match, !result && lack, struck && "struck out"].filter(Boolean).join(" · "),
        " ",
        provisional && h("span", { class: "tag doubt" }, "Provisional"),
      ),
    ),
  );
}
