// Making elements. Strings only ever become text nodes, so a name can't turn into markup.

import { address } from "./addresses.js";

const SVG = "http://www.w3.org/2000/svg";

export const h = (tag, attributes, ...children) => dress(document.createElement(tag), attributes, children);
export const s = (tag, attributes, ...children) => dress(document.createElementNS(SVG, tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, "data-key": label, ...attributes }, label);

export const panel = (name, title, ...children) =>
  h("section", { class: `panel ${name}`, "aria-label": title }, h("h2", {}, title), children);

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value === false || value == null) element.removeAttribute(name);
    else if (name === "href" || name === "src") element.setAttribute(name, address(value));
    else element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

/**
 * Replaces an element's children, and gives the focus back to the one with the same `data-key`.
 * Children that look the same are left alone, so that an update can't swallow a tap. Their handlers stay too,
 * and so must look up whatever isn't written on them.
 */
export function fill(element, ...children) {
  const fresh = dress(document.createDocumentFragment(), {}, children);
  const [now, next] = [[...element.childNodes], [...fresh.childNodes]];
  if (now.length === next.length && now.every((node, n) => node.isEqualNode(next[n]))) return element;
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(fresh);
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  return element;
}

/** Where a pointer event falls, in an SVG element's own units. */
export function pointIn(svg, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  return [x, y];
}

/** Which way each arrow key points on the screen. */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function dress(element, attributes, children) {
  set(element, attributes ?? {});
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}
