// @ts-check
// Chrome forgets after seven days that its warning was accepted. To a script that looks just like a lost network.

const ACCEPTED = "winkeye-accepted";
const [HOUR_MS, LASTS_MS] = [3_600_000, 7 * 24 * 3_600_000];
// A club night.
const NOTICE_MS = 4 * HOUR_MS;

const AGAIN = "reload this page and accept the warning again";

export class Acceptance {
  #endsAt;

  /** The page has just loaded, so an acceptance that had run out has been given again. */
  constructor(storage = localStorage, now = Date.now()) {
    const stored = Number(storage.getItem(ACCEPTED));
    const acceptedAt = now - stored < LASTS_MS ? stored : now;
    storage.setItem(ACCEPTED, String(acceptedAt));
    this.#endsAt = acceptedAt + LASTS_MS;
  }

  /** What to say when frames get no answer. The warning was accepted a little before the page first loaded. */
  whenUnanswered(now = Date.now()) {
    return now > this.#endsAt - HOUR_MS
      ? `winkeye isn’t answering, probably since this browser forgets after a week that you accepted its warning. To go on, ${AGAIN}.`
      : `winkeye isn’t answering. Check this phone’s Wi-Fi. If winkeye is running and this stays, ${AGAIN}.`;
  }

  forewarning(now = Date.now()) {
    if (now < this.#endsAt - NOTICE_MS || now > this.#endsAt) return null;
    const time = new Date(this.#endsAt).toLocaleTimeString([], { timeStyle: "short" });
    return `At about ${time} Chrome will forget that you accepted its warning. If the pictures stop then, ${AGAIN}.`;
  }
}
