// @ts-check
// The answers on a question's card: buttons for a lone choice, and otherwise a row for each and one button for all.

import { button, h, set } from "../lib/dom.js";
import { hint, radios } from "../lib/forms.js";
import { COLOURS } from "../lib/words.js";
import { chip } from "../mat/wink.js";

/**
 * @typedef {{id: string, pixel?: number[] | null}} Wink
 * @typedef {{over: string, under: string}} Squop
 * @typedef {{label: string, likelihood: number, none?: boolean, winks?: Wink[], squops?: Squop[], apart?: string[][]}} Answer
 * @typedef {{label: string, answers: Answer[]}} Choice
 */

// A hurried tap on "That’s right" mustn't make a fact of anything less likely than this.
const NEARLY_SURE = 0.97;

/** @param {Choice} choice */
const pairedIn = ({ answers }) =>
  answers.flatMap(({ squops = [], apart = [] }) => [...squops.flatMap(({ over, under }) => [over, under]), ...apart.flat()]);

/** @param {Choice} choice */
const placedBy = ({ answers }) => answers.flatMap(({ winks = [] }) => winks).filter(({ pixel }) => pixel);

/**
 * It asks for the whole pot to be counted, and so singles out no wink.
 * @param {{kind: string, choices: Choice[]}} doubt
 */
export const isPotCard = ({ kind, choices }) => kind === "pot" && choices.length > 1;

/** @param {Choice} choice */
export const isPictured = (choice) => pairedIn(choice).length + placedBy(choice).length > 0;

/**
 * Those that show in the picture. An answer's own place for a wink counts first, since the position may leave it out.
 * @param {Choice} choice
 * @param {Wink[]} winks The position's.
 */
export function winksMeant(choice, winks) {
  const paired = winks.filter(({ id, pixel }) => pixel && pairedIn(choice).includes(id));
  return [...new Map([...paired, ...placedBy(choice)].map((wink) => [wink.id, wink])).values()];
}

/**
 * @param {Choice[]} choices
 * @param {(Element | false)[]} pictures One for each choice.
 * @param {(picks: number[]) => void} answer
 */
export function answerControls(choices, pictures, answer) {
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
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const picked = new FormData(form);
    answer(choices.map((_, n) => Number(picked.get(`choice-${n}`))));
  };
  const save = h("button", { class: "primary" }, "That’s right");
  const onchange = () => (save.disabled = !form.checkValidity());
  const rows = choices.map((choice, n) => row(choice, n, pictures[n]));
  const form = h(
    "form",
    { onsubmit, onchange },
    rows.filter((each) => !each.matches(".nearly-sure")),
    rows.filter((each) => each.matches(".nearly-sure")),
    save,
    !choices.every(({ answers }) => answers.at(-1)?.none) &&
      !choices.every(isCount) &&
      hint("If no answer fits, correct the winks instead."),
  );
  onchange();
  return form;
}

/** @param {Choice} choice */
const isCount = ({ answers }) => answers.every(({ label, none }) => none || /^\d$/.test(label));

/**
 * Answers come with the best guess first, but counts are shown in order. A colour's count is never folded away,
 * since the pot is counted as a whole.
 * @param {Choice} choice
 * @param {number} number
 * @param {Element | false} picture
 * @returns {HTMLElement}
 */
function row(choice, number, picture) {
  const { label, answers } = choice;
  const colour = COLOURS.find((each) => each === label.toLowerCase());
  const options = answers.map((each, pick) => /** @type {[number, string]} */ ([pick, each.label]));
  if (isCount(choice)) options.sort(([, one], [, other]) => one.localeCompare(other));
  const sure = answers.findIndex(({ likelihood }) => likelihood >= NEARLY_SURE);
  const fields = set(radios(colour ? [chip(colour), h("span", {}, label)] : label, `choice-${number}`, options, sure), {
    class: isCount(choice) && !answers.at(-1)?.none && "count",
  });
  if (colour) return h("div", { class: "of-colour" }, fields);
  if (sure < 0) return h("div", { class: "choice" }, picture, fields);
  const given = h("b", {}, answers[sure].label);
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) =>
    (given.textContent = answers[Number(target.value)].label);
  const summary = h("summary", {}, picture, h("span", {}, h("small", {}, label), " ", given));
  return h("details", { class: "nearly-sure", onchange }, summary, fields);
}
