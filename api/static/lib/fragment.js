// @ts-check
// The part of the page's address after the #.

// Safari refuses more than about three changes a second, and a slider or a held key makes many more.
const SETTLES_MS = 350;

let timer = 0;

/**
 * Adds nothing to the browser's history.
 * @param {string} fragment
 */
export function setFragment(fragment) {
  clearTimeout(timer);
  const address = location.pathname + location.search + (fragment && `#${fragment}`);
  timer = setTimeout(() => history.replaceState(history.state, "", address), SETTLES_MS);
}

addEventListener("hashchange", () => clearTimeout(timer));
