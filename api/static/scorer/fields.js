// Fields that several of the scorer's forms have.

import { button, fill, h, set } from "../lib/dom.js";
import { field, hint, menu, radios, tick } from "../lib/forms.js";
import { post } from "../lib/server.js";
import { COLOURS, capital, colourAndPlayer, sideName } from "../lib/words.js";
import { chip } from "../mat/wink.js";

const WINS = ["7–0", "6–1", "5½–1½", "5–2", "4⅔–2⅓", "4½–2½", "4–3"];
const TIE = "3½–3½";
const MODES = [
  ["pairs", "Pairs, 25 min"],
  ["singles", "Singles, 20 min"],
  ["three", "Three players, 22½ min"],
];
const PLACES = ["First", "Second", "Third"];

export function colourChoice(legend, players, chosen) {
  return radios(
    legend,
    "colour",
    COLOURS.map((colour) => [colour, [chip(colour), colourAndPlayer(colour, players)]]),
    chosen,
  );
}

export function gameFields({ mode, first }) {
  const winners = [...(first ? [] : [["", "Not played yet"]]), ...COLOURS.map((colour) => [colour, capital(colour)])];
  return h(
    "div",
    { class: "pair" },
    menu("Game", { name: "mode" }, MODES, mode),
    menu("Squidge-off won by", { name: "first" }, winners, first),
  );
}

/** A result, by a button, by typing it, or from four counts. Each way empties the others. */
export class ResultFields {
  #typed = field("Result", { name: "score", placeholder: "5-2", autocomplete: "off" });
  #potOut = tick("There was a pot-out", { name: "pot_out" });
  #counts = COLOURS.map((colour) =>
    field([chip(colour)], { name: colour, type: "number", min: 0, "aria-label": `${capital(colour)}’s tiddlies` }),
  );
  #buttons = h("div", { class: "stack" });
  #worked = h("p", { class: "worked", role: "status" });
  #players;
  #queried = null;

  constructor(players) {
    this.#players = players;
    set(this.#typed, { oninput: () => this.#choose(this.#input.value) });
    for (const count of this.#counts) set(count, { oninput: () => this.#count() });
    this.elements = [
      this.#buttons,
      h("div", { class: "pair" }, this.#typed, this.#potOut),
      h("fieldset", {}, h("legend", {}, "Or each colour’s tiddlies"), h("div", { class: "four" }, this.#counts)),
      this.#worked,
    ];
    this.#draw();
  }

  /** The event to send. A result that is hardly possible is queried once. */
  async event(form) {
    const [typed, tiddlies] = [form.get("score").trim(), this.#tiddlies];
    if (!typed && !tiddlies) throw new Error("Choose the result, or give all four colours’ tiddlies.");
    if (tiddlies && form.has("pot_out")) throw new Error("Tiddlies don’t decide a pot-out. Choose its result.");
    const given = tiddlies ? { tiddlies } : { score: typed + (form.has("pot_out") ? "*" : "") };
    const { text, usual } = await post("/api/score/result", given).catch((error) => {
      // The server's words for a bad score are a programmer's.
      if (error.code !== "bad_result" || tiddlies) throw error;
      throw new Error(`“${typed}” isn’t a possible result. Type two scores that add up to 7, such as 5-2 or 4.5-2.5.`);
    });
    if (!usual && this.#queried !== text) {
      this.#queried = text;
      throw new Error(`${text} isn’t a result that a game normally gives. Check it. If it is right, save it again.`);
    }
    return { type: "result", score: text, ...(tiddlies && { tiddlies }) };
  }

  get #input() {
    return this.#typed.querySelector("input");
  }

  get #tiddlies() {
    const counts = this.#counts.map((count) => count.querySelector("input").valueAsNumber);
    return counts.some(Number.isNaN) ? null : Object.fromEntries(COLOURS.map((colour, n) => [colour, counts[n]]));
  }

  #choose(score) {
    if (this.#input.value !== score) this.#input.value = score;
    for (const count of this.#counts) count.querySelector("input").value = "";
    this.#draw();
  }

  async #count() {
    this.#input.value = "";
    this.#draw();
    const tiddlies = this.#tiddlies;
    const worked = tiddlies && (await post("/api/score/result", { tiddlies }).catch(() => null));
    if (worked && JSON.stringify(tiddlies) === JSON.stringify(this.#tiddlies))
      fill(
        this.#worked,
        `${sideName("blue_red", this.#players)} ${worked.text} ${sideName("green_yellow", this.#players)}`,
      );
  }

  #draw() {
    const offer = (score) =>
      button(score, () => this.#choose(score), { "aria-pressed": String(score === this.#input.value) });
    const wins = (side, scores) => [
      h("h3", {}, `Won by ${sideName(side, this.#players)}`, side === "blue_red" && ", or tied"),
      h("div", { class: "four" }, scores.map(offer), side === "blue_red" && offer(TIE)),
    ];
    const reversed = WINS.map((score) => score.split("–").reverse().join("–"));
    fill(this.#buttons, wins("blue_red", WINS), wins("green_yellow", reversed));
    fill(this.#worked, hint(`Points for ${sideName("blue_red", this.#players)} come first.`));
  }
}

/** The order of finishing. Unless the winks show a pot-out, it is first asked whether there was one. */
export function finishingFields(isPottedOut) {
  const options = [["", "–"], ...COLOURS.map((colour) => [colour, capital(colour)])];
  const places = PLACES.map((place) => menu(place, { name: "finished" }, options));
  const answers = [
    ["no", "No"],
    ["yes", "Yes"],
  ];
  return h(
    "div",
    { class: "stack finishing" },
    isPottedOut
      ? h("input", { type: "hidden", name: "potted_out", value: "yes" })
      : radios("Did a colour pot out?", "potted_out", answers, "no"),
    h(
      "fieldset",
      { class: "order" },
      h("legend", {}, "Who finished in what order?"),
      h("div", { class: "trio" }, places),
      hint("Go on until both colours of one side have finished. If play stopped sooner, the rest are ranked by their tiddlies."),
    ),
  );
}

export function finishingFrom(form) {
  if (form.get("potted_out") !== "yes") return [];
  const order = form.getAll("finished").filter(Boolean);
  if (!order.length) throw new Error("Say which colour potted out first, and which followed it.");
  const missing = form.getAll("finished").slice(0, order.length).indexOf("");
  if (missing >= 0) throw new Error(`Say which colour was ${PLACES[missing].toLowerCase()}.`);
  if (new Set(order).size < order.length) throw new Error("A colour is listed twice. List each once.");
  return order;
}
