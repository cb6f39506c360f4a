// A photo and each reading of it so far, kept in the browser so that a reload loses no answer.

import { download } from "../lib/download.js";
import { post } from "../lib/server.js";
import { keep, recall } from "../lib/store.js";
import { zip } from "../lib/zip.js";
import { blobOf } from "./photo.js";

export class ScoredPhoto {
  /** False if the browser refused to keep it. */
  isKept = true;
  #upload;
  #readings;

  constructor(upload, readings) {
    [this.#upload, this.#readings] = [upload, readings];
    this.photo = { ...upload.photo, url: URL.createObjectURL(upload.upright) };
  }

  static async read(form, cancelled) {
    const { picture, mat, px_per_mm, pot_pixel, ...reading } = await post("/api/score?picture=true", form, cancelled);
    const file = form.get("photo");
    // A copy, since a phone may delete the file that its camera handed over.
    const original = new File([await file.arrayBuffer()], file.name, { type: file.type });
    cancelled?.throwIfAborted();
    const photo = { width_px: picture.width_px, height_px: picture.height_px, px_per_mm, pot_pixel, mat };
    const upload = { original, corners: JSON.parse(form.get("corners")), upright: blobOf(picture.jpeg), photo };
    upload.mat = form.get("mat");
    const scored = new ScoredPhoto(upload, [reading]);
    // Failing that, the last photo must go, or a reload would pass it off as this one.
    scored.isKept = await keep({ upload, readings: [reading] });
    if (!scored.isKept) await ScoredPhoto.forget();
    return scored;
  }

  static async recall() {
    const [upload, readings] = [await recall("upload"), await recall("readings")];
    return upload && readings ? new ScoredPhoto(upload, readings) : null;
  }

  static forget() {
    return keep({ upload: null, readings: null });
  }

  get original() {
    return this.#upload.original;
  }

  /** The mat's size, as it was typed. */
  get typedMat() {
    return this.#upload.mat;
  }

  /** Each has its `text`, and as its `event` the number of readings before it. */
  get answers() {
    const last = this.#readings.length - 1;
    return this.#readings.flatMap(({ answer: text }, event) =>
      text ? [{ event, text, isBuiltOn: event < last }] : [],
    );
  }

  get reading() {
    return this.#readings.at(-1);
  }

  get isChanged() {
    return this.#readings.length > 1;
  }

  async answer(doubt, picks) {
    const { message, choices } = this.reading.doubts[doubt];
    const given = choices.map(({ label, answers }, n) => `${label} ${answers[picks[n]].label}`.trim());
    const settled = await post("/api/score/settle", { reading: this.reading, doubt, picks });
    await this.#become([...this.#readings, { ...settled, answer: `${message} ${given.join("; ") || "It is right"}` }]);
  }

  /** After a pot-out. A later change to the winks makes a reading without the `result`, so it is asked for again. */
  async finish(order) {
    const result = await post("/api/score/result", { finishing_order: order, position: this.reading });
    const answer = `The order of finishing: ${order.join(", ")}`;
    await this.#become([...this.#readings, { ...this.reading, result, answer }]);
  }

  async edit(change) {
    await this.#become([
      ...this.#readings,
      await post("/api/score/edit", { reading: this.reading, changes: [change], mat: this.photo.mat }),
    ]);
  }

  /** Goes back to when there were this many readings. */
  async takeBack(count = this.#readings.length - 1) {
    if (count > 0) await this.#become(this.#readings.slice(0, count));
  }

  async downloadReport() {
    const json = (data) => new Blob([JSON.stringify(data, null, 1)]);
    const name = `photo${this.original.name.match(/\.\w{1,5}$/)?.[0].toLowerCase() ?? ""}`;
    const files = {
      [name]: this.original,
      "as-read.json": json({ ...this.#readings[0], source: name, corners: this.#upload.corners }),
      "corrected.json": json({ ...this.reading, source: name }),
    };
    download("winkeye-report.zip", await zip(files));
  }

  async #become(readings) {
    this.#readings = readings;
    // With the photo, since another tab may have kept a different one meanwhile.
    this.isKept = await keep({ upload: this.#upload, readings });
  }
}
