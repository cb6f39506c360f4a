// Each doubt as a question beside its picture.

import { button, fill, h, panel } from "../lib/dom.js";
import { hint, radios } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { singly } from "../lib/taps.js";
import { COLOURS, plural } from "../lib/words.js";
import { chip } from "../mat/wink.js";

export class Questions {
  #list = h("div", { class: "question-list" });
  #problem = new Problem();
  element = panel("questions", "Questions", this.#problem.element, this.#list);
  #answers = h("ul", { class: "stack" });
  #refusal = new Problem();
  given = panel("given", "Answers given", this.#refusal.element, this.#answers);
  #takeBack;
  #cards = new Map();
  #doubts = [];
  #picture;
  #answer;
  #edit;

  /**
   * `picture(doubt, index)` gives an element, `answer(index, picks)` settles a doubt, `edit()` opens the editor, and
   * `takeBack(given)` undoes an answer and those after it.
   */
  constructor(picture, answer, edit, takeBack) {
    [this.#picture, this.#answer, this.#edit, this.#takeBack] = [picture, answer, edit, takeBack];
    this.element.hidden = this.given.hidden = true;
  }

  /** A card stays as long as its doubt does, and so keeps the answers that are half given. */
  show(doubts, given = []) {
    this.#doubts = doubts.map((doubt) => JSON.stringify(doubt));
    const before = [...this.#cards.keys()];
    this.#cards = new Map(this.#doubts.map((key, n) => [key, this.#cards.get(key) ?? this.#card(doubts[n], key, n)]));
    if (String(before) !== String(this.#doubts)) this.#list.replaceChildren(...this.#cards.values());
    this.element.firstChild.textContent = `${plural(doubts.length, "question")} for you`;
    this.element.hidden = !doubts.length;
    fill(
      this.#answers,
      given.map((answer, n) => this.#line(answer, n === given.length - 1 && !answer.isBuiltOn)),
    );
    this.given.hidden = !given.length;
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
        }),
      );
    // A lone choice is drawn as buttons, with no heading of its own. The pot's message names its colour already.
    const about = doubt.choices.length === 1 && doubt.kind !== "pot" && doubt.choices[0].label;
    return h(
      "article",
      { class: "question" },
      this.#picture(doubt, index),
      h(
        "div",
        {},
        h("h3", {}, doubt.message),
        about && h("p", {}, about),
        !doubt.changes_score && hint("No count depends on this."),
      ),
      h("div", { class: "answers" }, answers(doubt.choices, answer)),
    );
  }
}

function answers(choices, answer) {
  if (!choices.length)
    return [
      hint("Look at the mat, and correct the winks if they are wrong."),
      button("I’ve looked: it’s right", () => answer([])),
    ];
  if (choices.length === 1) {
    const guess = h("small", {}, "best guess");
    return choices[0].answers.map(({ label }, n) =>
      button([label, " ", n === 0 && guess], () => answer([n]), { "data-key": n }),
    );
  }
  const onsubmit = (event) => {
    event.preventDefault();
    answer([...new FormData(event.target).values()].map(Number));
  };
  const group = ({ label, answers }, n) => {
    const colour = COLOURS.find((each) => each === label.toLowerCase());
    return radios(
      [colour && chip(colour), label],
      `choice-${n}`,
      answers.map((each, pick) => [pick, each.label]),
      0,
    );
  };
  return h(
    "form",
    { onsubmit },
    choices.map(group),
    h("button", { class: "primary" }, "That’s right"),
    !choices.every(({ answers }) => answers.at(-1).none) && hint("If no answer fits, correct the winks instead."),
  );
}
