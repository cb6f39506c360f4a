// @ts-check
// Keeps a phone's screen on, since a phone that sleeps can't ring. Only a secure page may ask for that.

export class ScreenLock {
  /** @type {WakeLockSentinel | null} */
  #lock = null;
  #isWanted = false;
  #isAsking = false;
  /** It can't be had: the page is on plain HTTP, or the phone is saving its battery. */
  isRefused = !navigator.wakeLock;

  constructor() {
    // A lock is lost whenever the page is hidden, and Safari gives one only after a tap.
    for (const chance of ["click", "visibilitychange"]) document.addEventListener(chance, () => this.#ask());
  }

  /** @param {boolean} isWanted */
  want(isWanted) {
    if (isWanted === this.#isWanted) return;
    this.#isWanted = isWanted;
    if (isWanted) this.#ask();
    else this.#lock?.release();
  }

  async #ask() {
    const isHeld = this.#lock && !this.#lock.released;
    if (!navigator.wakeLock || !this.#isWanted || this.#isAsking || isHeld || document.hidden) return;
    this.#isAsking = true;
    this.#lock = await navigator.wakeLock.request("screen").catch(() => null);
    [this.#isAsking, this.isRefused] = [false, !this.#lock];
    if (!this.#isWanted) await this.#lock?.release();
  }
}
