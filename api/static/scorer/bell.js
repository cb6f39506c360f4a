// Sounds when time is up.

import { secondsLeft } from "../parts/turn.js";

const STRIKES_S = [0, 0.45, 0.9];

export class Bell {
  #audio = null;
  #armedFor = null;

  constructor() {
    // Browsers keep a page silent until it has been touched.
    for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => this.#wake(), { capture: true });
  }

  get isReady() {
    return Boolean(this.#audio);
  }

  /** Rings once for a game that this page saw with time left. */
  watch(state, serverTime) {
    const hasTime = state.phase === "timed" && secondsLeft(state, serverTime) > 0;
    if (!hasTime && this.#armedFor === state.game_id && ["timed", "rounds"].includes(state.phase)) this.ring();
    this.#armedFor = hasTime ? state.game_id : null;
  }

  ring() {
    const audio = this.#wake();
    for (const at of STRIKES_S.map((after) => audio.currentTime + after)) {
      const [tone, loudness] = [new OscillatorNode(audio, { type: "triangle", frequency: 1175 }), new GainNode(audio)];
      loudness.gain.setValueAtTime(0.9, at).exponentialRampToValueAtTime(0.01, at + 0.8);
      tone.connect(loudness).connect(audio.destination);
      tone.start(at);
      tone.stop(at + 0.8);
    }
    navigator.vibrate?.([300, 150, 300, 150, 300]);
  }

  #wake() {
    // An iPhone's silent switch mutes any other kind of sound.
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    this.#audio ??= new AudioContext();
    this.#audio.resume();
    return this.#audio;
  }
}
