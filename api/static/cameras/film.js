// A phone's back camera, as JPEGs that stay the same way up however the phone thinks it is held.

import { h } from "../lib/dom.js";
import { bestLens, chooseLens, hold, lenses } from "./lens.js";

export const SIZES = { sharpest: [3840, 2160], smaller: [1920, 1080] };

// The screen and the video don’t turn at the same moment.
const TURNING_MS = 800;

const REFUSALS = {
  NotAllowedError: "This page isn’t allowed to use the camera. Allow it in the browser’s settings for this page.",
  NotFoundError: "No camera was found. Open the link on a phone.",
};
const BUSY = "The camera won’t start. Close other apps that use it.";
const NONE = "This browser can’t use the camera. Open the link in Safari, Chrome or Firefox.";

export class Film {
  video = Object.assign(h("video", { playsinline: true }), { muted: true });
  /** From the video's pixels to those of the last JPEG. */
  turning = new DOMMatrix();
  lenses = [];
  /** Whether the browser is holding the focus still. */
  isHeld = false;

  #canvas = h("canvas");
  #track = null;
  #size = null;
  #takenAt = null;
  #way = null;
  #wantsHold = null;
  #turnedAt = 0;

  /** Opens the camera, unless it is open at this size already. Another app, or a locked screen, may have ended it. */
  async open(size) {
    if (this.#track?.readyState !== "live" || size !== this.#size) {
      if (!navigator.mediaDevices) throw new Error(NONE);
      await this.#start(size, null);
      this.lenses = await lenses();
      const best = bestLens(this.lenses)?.deviceId;
      if (best && best !== this.lens) await this.#start(size, best).catch(() => this.#start(size, null));
      await this.holdFocus(false);
    }
    if (this.video.paused) {
      await this.video.play().catch(() => {
        throw new Error("Tap the screen to start the camera.");
      });
    }
  }

  get lens() {
    return this.#track?.getSettings().deviceId;
  }

  /** It is opened with the next frame. */
  useLens(deviceId) {
    chooseLens(deviceId);
    this.close();
  }

  async holdFocus(wanted) {
    if (wanted === this.#wantsHold) return;
    this.#wantsHold = wanted;
    this.isHeld = await hold(this.#track, wanted);
  }

  async #start(size, deviceId) {
    this.close();
    const [width, height] = size;
    const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "environment" };
    const video = { ...which, width, height, frameRate: 15, resizeMode: "none" };
    this.video.srcObject = await navigator.mediaDevices.getUserMedia({ video }).catch((error) => {
      throw new Error(REFUSALS[error.name] ?? BUSY);
    });
    [this.#track, this.#size, this.#wantsHold] = [this.video.srcObject.getVideoTracks()[0], size, null];
  }

  close() {
    this.#track?.stop();
  }

  /** Null while the camera gives nothing new, so that an old picture never passes for a live one. */
  async jpeg(quality) {
    const { videoWidth: width, videoHeight: height, currentTime } = this.video;
    if (!width || this.#track.muted || currentTime === this.#takenAt) return null;
    this.#takenAt = currentTime;
    // A phone that faces straight down can't tell which way up it is, and turns its picture at the least knock.
    const screenAngle = window.orientation ?? screen.orientation?.angle ?? 0;
    const way = `${screenAngle} ${width}`;
    if (way !== this.#way) [this.#way, this.#turnedAt] = [way, performance.now()];
    if (performance.now() - this.#turnedAt < TURNING_MS) return null;
    const isTallByNature = height > width === (screenAngle % 180 === 0);
    const angle = screenAngle - (isTallByNature ? 90 : 0);
    const [across, down] = angle % 180 ? [height, width] : [width, height];
    if (this.#canvas.width !== across || this.#canvas.height !== down) {
      Object.assign(this.#canvas, { width: across, height: down });
    }
    this.turning = new DOMMatrix()
      .translate(across / 2, down / 2)
      .rotate(angle)
      .translate(-width / 2, -height / 2);
    const context = this.#canvas.getContext("2d", { alpha: false });
    context.setTransform(this.turning);
    context.drawImage(this.video, 0, 0);
    return new Promise((resolve) => this.#canvas.toBlob(resolve, "image/jpeg", quality));
  }
}
