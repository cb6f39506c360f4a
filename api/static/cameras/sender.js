// Sends frames to a table one at a time, so that a slow network costs frames and never builds a queue.

import { newKey, patience } from "../lib/server.js";

export const FRAME_EVERY_MS = 210;
const GIVE_UP_MS = 4000;
// At the lower quality a frame is about half the size.
const [BEST_QUALITY, LEAST_QUALITY, QUALITY_STEP] = [0.9, 0.7, 0.02];
const SLOW_MS = 450;

export class Cancelled extends Error {}
export class Unanswered extends Error {}

export class Sender {
  quality = BEST_QUALITY;

  #name = newKey();
  #battery = null;

  constructor(table, key) {
    this.address = `/api/tables/${table}/camera/frames`;
    this.headers = { Authorization: `Bearer ${encodeURIComponent(key)}`, "Content-Type": "image/jpeg" };
    // Safari and Firefox don't tell.
    navigator.getBattery?.().then((battery) => (this.#battery = battery));
  }

  /** Even at the lowest quality, frames take too long. */
  get isSlow() {
    return this.quality <= LEAST_QUALITY;
  }

  /** What the table makes of the picture, or null if the frame was only one too many. */
  async send(jpeg, takenAt) {
    const query = new URLSearchParams({ sender: this.#name });
    if (this.#battery && !this.#battery.charging) query.set("battery", this.#battery.level);
    let reply, data;
    try {
      const request = { method: "POST", headers: this.headers, body: jpeg, signal: patience(GIVE_UP_MS) };
      reply = await fetch(`${this.address}?${query}`, { ...request, credentials: "omit" });
      data = await reply.json();
    } catch {
      throw new Unanswered();
    } finally {
      const step = performance.now() - takenAt > SLOW_MS || reply?.status === 413 ? -QUALITY_STEP : QUALITY_STEP / 4;
      this.quality = Math.min(BEST_QUALITY, Math.max(LEAST_QUALITY, this.quality + step));
    }
    if (reply.status === 401) throw new Cancelled();
    if (reply.status === 429) return null;
    if (!reply.ok) throw data.error ? new Error(data.error.message) : new Unanswered();
    return data;
  }
}
