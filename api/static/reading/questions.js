// Each doubt as a question beside its picture.

import { button, fill, h, panel, set } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { singly } from "../lib/taps.js";
import { plural } from "../lib/words.js";
import { answerControls, isPictured, isPotCard } from "./answers.js";

// A doubt that a shot has only repeated is the same question.
const keyOf = (doubt) => JSON.stringify({ ...doubt, is_repeat: undefined });

const fold = (summary) => h("details", {}, h("summary", {}, summary), h("div", { class: "question-list" }));

/** The picture of a question, or of one of its choices, from the server, which may have none. */
export const pictureAt = (src, choice) =>
  h("img", {
    class: "picture",
    src: choice === undefined ? src : `${src}&choice=${choice}`,
    alt: "The winks in question, enlarged",
    onerror: (event) => event.target.remove(),
  });

export class Questions {
  #list = h("div", { class: "question-list" });
  #problem = new Problem();
  #folds = { repeated: fold("Still open from earlier shots"), minor: fold("Make the counts exact") };
  element = panel("questions", "Questions", this.#problem.element, this.#list, Object.values(this.#folds));
  #answers = h("ul", { class: "stack" });
  #refusal = new Problem();
  given = panel("given", "Answers given", this.#refusal.element, this.#answers);
  #takeBack;
  #cards = new Map();
  #doubts = [];
  #picture;
  #answer;
  #edit;
  #scores;

  /**
   * `picture(doubt, index, choice)` gives an element, for the whole doubt if no choice's number is given.
   * `answer(index, picks)` settles a doubt, `edit()` opens the editor, and `takeBack(given)` undoes an answer and
   * those after it. The `scores` are kept in view after an answer.
   */
  constructor(picture, answer, edit, takeBack = null, scores = null) {
    this.#scores = scores;
    [this.#picture, this.#answer, this.#edit, this.#takeBack] = [picture, answer, edit, takeBack];
    this.element.hidden = this.given.hidden = true;
  }

  /**
   * A card stays as long as its doubt does, and so keeps the answers that are half given.
   * While the game `isInPlay`, a question that was put at an earlier shot is folded away, unless it is being answered.
   */
  show(doubts, given = [], isInPlay = false) {
    this.#doubts = doubts.map(keyOf);
    this.#cards = new Map(this.#doubts.map((key, n) => [key, this.#cards.get(key) ?? this.#card(doubts[n], key, n)]));
    const cards = { asked: [], repeated: [], minor: [] };
    doubts.forEach((doubt, n) => {
      const card = this.#cards.get(this.#doubts[n]);
      const isBegun = card.hasAttribute("data-begun") && this.#list.contains(card);
      const isPutBy = isInPlay && doubt.is_repeat && !isBegun;
      cards[doubt.changes_points === false ? "minor" : isPutBy ? "repeated" : "asked"].push(card);
    });
    hold(this.#list, cards.asked, this.#list);
    for (const [kind, folded] of Object.entries(this.#folds)) hold(folded.lastChild, cards[kind], folded);
    const count = cards.asked.length;
    this.element.firstChild.textContent = count ? `${plural(count, "question")} for you` : "Doubts that can wait";
    this.element.toggleAttribute("data-minor", !count);
    this.element.hidden = !doubts.length;
    fill(
      this.#answers,
      given.map((answer, n) => this.#line(answer, n === given.length - 1 && !answer.isBuiltOn)),
    );
    this.given.hidden = !given.length;
  }

  /** The card that had the focus has gone. */
  #moveOn() {
    const next =
      this.element.querySelector(":scope > .question-list h3, [open] h3") ??
      this.element.querySelector("details:not([hidden]) > summary") ??
      this.#answers.querySelector("li:last-child button");
    next?.focus({ preventScroll: true });
    this.#scores?.scrollIntoView({ block: "nearest" });
  }

  #line(answer, isLast) {
    const takeBack = () => singly(() => this.#refusal.attempt(() => this.#takeBack(answer)));
    const label = isLast ? "Take back" : "Take back from here";
    return h("li", {}, h("span", {}, answer.text), button(label, takeBack, { "data-key": answer.event }));
  }

  #card(doubt, key, index) {
    const answer = (picks) =>
      singly(() =>
        this.#problem.attempt(async () => {
          await this.#answer(this.#doubts.indexOf(key), picks);
          if (picks.some((pick, n) => doubt.choices[n].answers[pick].none)) await this.#edit();
          else this.#moveOn();
        }),
      );
    // A lone choice is drawn as buttons, with no heading of its own. The pot's message names its colour already.
    const about = doubt.choices.length === 1 && doubt.kind !== "pot" && doubt.choices[0].label;
    const hasRows = doubt.choices.length > 1 && !isPotCard(doubt);
    const pictures = doubt.choices.map((choice, n) => hasRows && isPictured(choice) && this.#picture(doubt, index, n));
    return h(
      "article",
      {
        class: isPotCard(doubt) ? "question pot-card" : "question",
        onchange: ({ currentTarget }) => set(currentTarget, { "data-begun": true }),
      },
      !pictures.some(Boolean) && this.#picture(doubt, index),
      h(
        "div",
        {},
        h("h3", { tabindex: -1 }, doubt.message),
        about && h("p", {}, about),
        !doubt.changes_score && hint("No count depends on this."),
      ),
      h("div", { class: "answers" }, answerControls(doubt.choices, pictures, answer)),
    );
  }
}

/** Cards that are put back where they were would lose the focus. */
function hold(list, cards, frame) {
  if (list.children.length !== cards.length || cards.some((card, n) => list.children[n] !== card))
    list.replaceChildren(...cards);
  frame.hidden = !cards.length;
}
