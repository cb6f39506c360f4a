// @ts-check
// What is understood of an entry list, and the organiser's word on its columns and lines.

import { button, fill, h } from "../lib/dom.js";
import { hint, menu } from "../lib/forms.js";
import { post } from "../lib/server.js";
import { singly } from "../lib/taps.js";
import { listed, plural, teamName } from "../lib/words.js";
import { alarm } from "../parts/status.js";
import { grid, unhandicapped } from "./standings.js";

/** @typedef {import("winkeye-api").components["schemas"]["EntryList"]} Entries */
/** @typedef {import("winkeye-api").components["schemas"]["Column"]} Column */

const HOLDS = [
  ["name", "A player or pair"],
  ["first_name", "First name"],
  ["surname", "Surname"],
  ["handicap", "Handicap"],
  ["rating", "Rating"],
  ["other", "Leave it out"],
];

export class EntryPreview {
  #columns = h("div", { class: "stack columns" });
  #entries = h("div", { class: "stack" });
  element = h("div", { class: "stack understood", "aria-live": "polite" }, this.#columns, this.#entries);
  /** What the organiser has said that columns hold, by their places. @type {Map<number, string>} */
  #holds = new Map();
  /** The headings that it was said of. */
  #titles = "";
  /** Whether lines are entries, by their words, which outlast typing above them. @type {Map<string, boolean>} */
  #isEntry = new Map();
  #asked = 0;
  #given;
  /** The list whose entrants are on show. @type {string | null} */
  shownFor = null;

  /** @param {() => {text: string, format: string}} given */
  constructor(given) {
    this.#given = given;
  }

  /**
   * Shows the list as it now is. It throws if the list can't be read.
   * @returns {Promise<Entries>}
   */
  async read() {
    const [asked, { text, format }] = [++this.#asked, this.#given()];
    const keys = lineKeys(text);
    const said = keys.flatMap((key, n) => (this.#isEntry.has(key) ? [[n + 1, this.#isEntry.get(key)]] : []));
    const lines = Object.fromEntries(said);
    /** @type {Column[]} */
    let columns = [];
    try {
      columns = await post("/api/entrants/columns", { text, lines });
      const titles = JSON.stringify(columns.map(({ title }) => title));
      if (asked === this.#asked && titles !== this.#titles) [this.#titles, this.#holds] = [titles, new Map()];
      const holds = this.#chosen(columns);
      const entries = await post("/api/entrants", { text, lines, format, columns: holds.every(Boolean) ? holds : null });
      if (asked !== this.#asked) return entries;
      fill(this.#entries, this.#list(entries));
      this.shownFor = text;
      return entries;
    } catch (error) {
      if (asked === this.#asked) fill(this.#entries, text.trim() && alarm(/** @type {Error} */ (error).message));
      throw error;
    } finally {
      if (asked === this.#asked) fill(this.#columns, this.#choosers(columns));
    }
  }

  /** @param {Column[]} columns */
  #chosen(columns) {
    return columns.map(({ holds }, place) => this.#holds.get(place) ?? holds ?? "");
  }

  /** @param {Column[]} columns */
  #choosers(columns) {
    const chosen = this.#chosen(columns);
    const menus = columns.map(({ title, examples }, place) => {
      const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
        this.#holds.set(place, target.value);
        this.#again();
      };
      const options = chosen[place] ? HOLDS : [["", "Choose…"], ...HOLDS];
      const attributes = { onchange, "data-key": `column ${place}`, "data-doubt": !chosen[place] };
      return examples.length > 0 && menu(title || `${examples.join(", ")}…`, attributes, options, chosen[place]);
    });
    const isWorthShowing = menus.filter(Boolean).length > 1 || !chosen.every(Boolean);
    return isWorthShowing && [h("h3", {}, "What is in each column?"), h("div", { class: "pair" }, menus)];
  }

  /** @param {Entries} entries */
  #list(entries) {
    const { entrants, lines, doubled, notes, problem, left_out: leftOut } = entries;
    const handicaps = new Map(Object.entries(entries.handicaps));
    const rows = entrants.map((names, n) => [
      n + 1,
      teamName(names),
      handicaps.size > 0 && names.map((name) => handicaps.get(name) ?? "none").join(" and "),
      this.#decides(lines[n], false, "✕", `Leave out ${teamName(names)}`),
    ]);
    const isPairs = entrants.every((names) => names.length === 2);
    return [
      h("h3", {}, `Understood: ${plural(entrants.length, isPairs ? "pair" : "entrant")}`),
      doubled.length > 0
        ? alarm(`Entered more than once: ${listed(doubled)}. Remove one, or add an initial.`)
        : problem && alarm(problem),
      notes.map((note) => h("p", { class: "note" }, note)),
      leftOut.length > 0 &&
        h(
          "div",
          { class: "row" },
          hint("An entrant after all?"),
          leftOut.map(({ line, text }) => this.#decides(line, true, `Enter line ${line}`, `Enter ${text}`)),
        ),
      unhandicapped(entries),
      h("div", { class: "standings" }, grid("entrants", ["", "Entrant", handicaps.size > 0 && "Handicap", ""], rows)),
    ];
  }

  /**
   * @param {number} line
   * @param {boolean} isEntry
   * @param {string} label
   * @param {string} meaning
   */
  #decides(line, isEntry, label, meaning) {
    const decide = () => {
      this.#isEntry.set(lineKeys(this.#given().text)[line - 1], isEntry);
      this.#again();
    };
    return button(label, () => singly(decide), { class: "quiet", "aria-label": meaning, "data-key": `line ${line}` });
  }

  #again() {
    this.read().catch(() => {});
  }
}

/**
 * Each line's words, with how often they have come before.
 * @param {string} text
 */
function lineKeys(text) {
  const lines = text.replaceAll("\v", "\n").replaceAll("\f", "\n").split(/\r\n|[\n\r\u0085\u2028\u2029]/);
  return lines.map((line, n) => `${lines.slice(0, n).filter((each) => each === line).length} ${line}`);
}
