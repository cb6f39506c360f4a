// A form in a dialog, and its fields.

import { button, h } from "./dom.js";
import { Problem } from "./problem.js";
import { singly } from "./taps.js";

/**
 * The dialog closes once `submit(form, cancelled)` has succeeded. Until then it keeps what was typed, and says what went
 * wrong. `cancelled` is a signal for giving up slow work when the dialog is closed.
 */
export function ask({ title, fields, verb, submit }) {
  const [problem, closing] = [new Problem(), new AbortController()];
  const onsubmit = async (event) => {
    event.preventDefault();
    const work = async () => {
      await submit(new FormData(event.target), closing.signal);
      singly(() => dialog.close());
    };
    await problem.attempt(work);
  };
  const onclose = () => {
    closing.abort();
    dialog.remove();
  };
  const buttons = [button("Cancel", () => dialog.close()), h("button", { class: "primary" }, verb)];
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose },
    h("form", { onsubmit, oninput: () => problem.show("") }, h("h2", {}, title), fields, problem.element, h("div", { class: "row end" }, buttons)),
  );
  document.body.append(dialog);
  dialog.showModal();
  // The first field takes the focus, which may scroll a warning above it out of sight.
  dialog.scrollTop = 0;
}

export const field = (label, attributes) =>
  h("label", { class: "field" }, h("span", {}, label), h("input", attributes));

/** `options` are pairs of a value and its label, here and below. */
export function menu(label, attributes, options, chosen) {
  const items = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h(
    "label",
    { class: "field" },
    h("span", {}, label),
    h("select", { "aria-label": label, ...attributes }, items),
  );
}

export function radios(legend, name, options, chosen) {
  const one = ([value, label]) =>
    h(
      "label",
      { class: "option" },
      h("input", { type: "radio", name, value, checked: value === chosen, required: true }),
      label,
    );
  return h("fieldset", {}, h("legend", {}, legend), h("div", { class: "options" }, options.map(one)));
}

export const tick = (label, attributes) =>
  h("label", { class: "option" }, h("input", { type: "checkbox", ...attributes }), label);

export const matField = (value) =>
  field("The mat’s size, if it isn’t 6 × 3 ft", {
    name: "mat",
    value,
    placeholder: "150 × 90 cm",
    autocomplete: "off",
  });

export const hint = (...text) => h("p", { class: "hint" }, text);
