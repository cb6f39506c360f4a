// Sounds when time is up.

import { secondsLeft } from "../parts/turn.js";
import { ScreenLock } from "./screen-lock.js";

const STRIKES_S = [0, 0.45, 0.9];
const BUZZES_MS = [300, 150, 300, 150, 300];
// The audio's clock and the game's may differ by this much before the bell is set afresh.
const DRIFT_S = 0.5;

export class Bell {
  #audio = null;
  #armedFor = null;
  /** Strikes that wait on the audio's clock, which runs on while a hidden page's timers fire once a minute. */
  #set = null;
  #screen = new ScreenLock();
  /** Why it might not ring, if there is a clock to ring for. */
  warning = null;

  constructor() {
    // Browsers keep a page silent until it has been touched.
    for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => this.#wake(), { capture: true });
    document.addEventListener("visibilitychange", () => this.#audio?.resume());
  }

  get isReady() {
    return this.#audio?.state === "running";
  }

  /** Rings once for a game that this page saw with time left. */
  watch(state, serverTime) {
    const leftS = state.phase === "timed" && !state.void ? secondsLeft(state, serverTime) : 0;
    const isCounting = leftS > 0 && state.clock.running;
    const isUp = leftS <= 0 && this.#armedFor === state.game_id && !state.void && ["timed", "rounds"].includes(state.phase);
    // If the phone slept, so did the audio's clock.
    const hasStruck = this.#set && this.#audio.currentTime > this.#set.at - DRIFT_S;
    if (isUp && hasStruck) {
      this.#set = null;
      navigator.vibrate?.(BUZZES_MS);
    } else if (isUp) {
      this.#setFor(null);
      this.ring();
    } else this.#setFor(isCounting && this.isReady ? this.#audio.currentTime + leftS : null);
    this.#armedFor = leftS > 0 ? state.game_id : null;
    this.#screen.want(state.clock.started && state.phase !== "over" && !state.void);
    this.warning = isCounting ? this.#risk(leftS) : null;
  }

  ring() {
    this.#strike(this.#wake().currentTime);
    navigator.vibrate?.(BUZZES_MS);
  }

  #risk(leftS) {
    if (!this.isReady) return "Tap this page once, or it can’t sound when time is up.";
    const end = new Date(Date.now() + 1000 * leftS).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
    const remedy = `Turn off auto-lock, or set an alarm for ${end}.`;
    return this.#screen.isRefused ? `This page can’t keep the screen on, and a locked phone won’t ring. ${remedy}` : null;
  }

  #setFor(at) {
    if (this.#set && at !== null && Math.abs(at - this.#set.at) < DRIFT_S) return;
    for (const tone of this.#set?.tones ?? []) tone.stop();
    this.#set = at === null ? null : { at, tones: this.#strike(at) };
  }

  #strike(firstAt) {
    const audio = this.#audio;
    return STRIKES_S.map((after) => {
      const at = firstAt + after;
      const [tone, loudness] = [new OscillatorNode(audio, { type: "triangle", frequency: 1175 }), new GainNode(audio)];
      loudness.gain.setValueAtTime(0.9, at).exponentialRampToValueAtTime(0.01, at + 0.8);
      tone.connect(loudness).connect(audio.destination);
      tone.start(at);
      tone.stop(at + 0.8);
      return tone;
    });
  }

  #wake() {
    // An iPhone's silent switch mutes any other kind of sound.
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    this.#audio ??= new AudioContext();
    this.#audio.resume();
    return this.#audio;
  }
}
