// @ts-check
// Which of a page's screens is on show. Each is an entry in the browser's history, so Back stays inside the page.

export class Screens {
  #onchange;

  /**
   * @param {string} first
   * @param {() => void} onchange
   */
  constructor(first, onchange) {
    this.#onchange = onchange;
    history.replaceState({ screen: first, from: history.state?.screen === first ? history.state.from : null }, "");
    addEventListener("popstate", () => {
      document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
      onchange();
    });
  }

  /** @returns {string} */
  get shown() {
    return history.state?.screen;
  }

  /** @param {string} screen */
  go(screen) {
    if (screen !== this.shown) history.pushState({ screen, from: this.shown }, "");
    this.#onchange();
  }

  /**
   * The same, but by going back if that is where this screen was reached from.
   * @param {string} screen
   */
  returnTo(screen) {
    if (history.state?.from === screen) history.back();
    else this.go(screen);
  }
}
