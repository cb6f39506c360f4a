// A photo and each reading of it so far, kept in the browser so that a reload loses no answer.

import { download } from "../lib/download.js";
import { Refusal, patience, post } from "../lib/server.js";
import { keep, recall } from "../lib/store.js";
import { blobOf } from "./photo.js";

const REPORT_PATIENCE_MS = 320_000;

export class ScoredPhoto {
  /** False if the browser refused to keep it. */
  isKept = true;
  #upload;
  #readings;
  /** Those that were taken back, the next to redo first. */
  #undone;

  constructor(upload, readings, undone = []) {
    [this.#upload, this.#readings, this.#undone] = [upload, readings, undone];
    this.photo = { ...upload.photo, url: URL.createObjectURL(upload.upright) };
  }

  static async read(form, cancelled) {
    const { picture, mat, px_per_mm, pot_pixel, ...reading } = await post("/api/score?picture=true", form, cancelled);
    // Copies, since a phone may delete the file that its camera handed over.
    const copy = async (file) => new File([await file.arrayBuffer()], file.name, { type: file.type });
    const [original, ...others] = await Promise.all(form.getAll("photo").map(copy));
    cancelled?.throwIfAborted();
    const photo = { width_px: picture.width_px, height_px: picture.height_px, px_per_mm, pot_pixel, mat };
    const upload = { original, corners: JSON.parse(form.get("corners")), upright: blobOf(picture.jpeg), photo };
    Object.assign(upload, { others, mat: form.get("mat"), sentAt: Date.now() });
    const scored = new ScoredPhoto(upload, [reading]);
    // Failing that, the last photo must go, or a reload would pass it off as this one.
    scored.isKept = await keep({ upload, readings: [reading], undone: [] });
    if (!scored.isKept) await ScoredPhoto.forget();
    return scored;
  }

  static async recall() {
    const [upload, readings] = [await recall("upload"), await recall("readings")];
    return upload && readings ? new ScoredPhoto(upload, readings, await recall("undone")) : null;
  }

  static forget() {
    return keep({ upload: null, readings: null });
  }

  get original() {
    return this.#upload.original;
  }

  /** Those that were added to the first. */
  get others() {
    return this.#upload.others ?? [];
  }

  /** As they were tapped on the first photo, if they were. */
  get corners() {
    return this.#upload.corners;
  }

  get sentAt() {
    return this.#upload.sentAt;
  }

  /** The mat's size, as it was typed. */
  get typedMat() {
    return this.#upload.mat;
  }

  /** Each has its `text`, and as its `event` the number of readings before it. */
  get answers() {
    const last = this.#readings.length - 1;
    const ordered = this.reading.order && this.#readings.findLastIndex(({ givesOrder }) => givesOrder);
    return this.#readings.flatMap(({ answer: text, givesOrder }, event) =>
      text && (!givesOrder || event === ordered) ? [{ event, text, isBuiltOn: event < last }] : [],
    );
  }

  get reading() {
    return this.#readings.at(-1);
  }

  get isChanged() {
    return this.#readings.length > 1;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  async answer(doubt, picks) {
    const { message, choices } = this.reading.doubts[doubt];
    const given = choices.map(({ label, answers }, n) => `${label} ${answers[picks[n]].label}`.trim());
    const settled = await post("/api/score/settle", { reading: this.reading, doubt, picks });
    await this.#add({ ...settled, answer: `${message} ${given.join("; ") || "It is right"}` });
  }

  /** After a pot-out. */
  async finish(order) {
    const result = await resultOf(order, this.reading);
    const answer = `The order of finishing: ${order.join(", ")}${result.rests_on_position ? ", then by tiddlies" : ""}`;
    await this.#become([...this.#readings, { ...this.reading, order, result, answer, givesOrder: true }]);
  }

  async edit(change) {
    await this.#add(await post("/api/score/edit", { reading: this.reading, changes: [change], mat: this.photo.mat }));
  }

  /** Goes back to when there were this many readings. */
  async takeBack(count = this.#readings.length - 1) {
    if (count > 0) await this.#become(this.#readings.slice(0, count), [...this.#readings.slice(count), ...this.#undone]);
  }

  async redo() {
    await this.#become([...this.#readings, ...this.#undone.slice(0, 1)], this.#undone.slice(1));
  }

  async downloadReport() {
    const body = new FormData();
    for (const photo of [this.original, ...this.others]) body.append("photo", photo);
    const readings = { as_read: { ...this.#readings[0], corners: this.corners }, corrected: this.reading };
    for (const [name, reading] of Object.entries(readings)) body.append(name, JSON.stringify(reading));
    body.append("mat", this.typedMat ?? "");
    const signal = patience(REPORT_PATIENCE_MS);
    const reply = await fetch("/api/score/report", { method: "POST", body, signal }).catch(() => null);
    if (!reply) throw new Refusal("offline", "The server didn’t answer. Check your Wi-Fi, then try again.");
    if (!reply.ok) throw new Error((await reply.json().catch(() => null))?.error.message ?? "The server failed. Try again.");
    download("winkeye-report.zip", await reply.blob());
  }

  /** An order of finishing holds for as long as the winks bear it out. A reading with a score has no pot-out. */
  async #add(reading) {
    const { order } = this.reading;
    const misfit = (error) => (error.code === "bad_order" ? null : Promise.reject(error));
    const result = order && !reading.score && (await resultOf(order, reading).catch(misfit));
    await this.#become([...this.#readings, result ? { ...reading, order, result } : reading]);
  }

  async #become(readings, undone = []) {
    [this.#readings, this.#undone] = [readings, undone];
    // With the photo, since another tab may have kept a different one meanwhile.
    this.isKept = await keep({ upload: this.#upload, readings, undone });
  }
}

const resultOf = (order, position) => post("/api/score/result", { finishing_order: order, position });
