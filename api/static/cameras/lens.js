// @ts-check
// Which of a phone's lenses to film through, and holding it still.

const CHOSEN = "winkeye-lens";
// A fisheye bends the mat's edges, and a "dual" or "triple" camera changes lens by itself.
const UNSUITED = /ultra|wide|tele|dual|triple|macro|depth/i;
const BACK = /back|rear|environment/i;

/** @typedef {{ deviceId: string, label: string }} Lens */

/** They have names only once the page has been allowed a camera. */
export async function lenses() {
  const devices = await navigator.mediaDevices.enumerateDevices();
  return devices.filter(({ kind, deviceId }) => kind === "videoinput" && deviceId);
}

/**
 * The one that the owner chose, or else the plain back one. Android numbers that one first.
 * @param {Lens[]} all
 * @param {string | null} chosen
 */
export function bestLens(all, chosen = localStorage.getItem(CHOSEN)) {
  const plain = all.filter(({ label }) => BACK.test(label) && !UNSUITED.test(label));
  plain.sort((a, b) => a.label.localeCompare(b.label, "en", { numeric: true }));
  return all.find(({ deviceId }) => deviceId === chosen) ?? plain.at(0);
}

/** @param {string} deviceId */
export const chooseLens = (deviceId) => localStorage.setItem(CHOSEN, deviceId);

/**
 * Fixes the zoom, and the focus if `isHeld`, where the browser allows. Otherwise each hand would pull the focus away.
 * @param {MediaStreamTrack} track
 * @param {boolean} isHeld
 */
export async function hold(track, isHeld) {
  /** @type {{ focusMode?: string[], zoom?: { min: number, max: number } }} */
  const { focusMode: modes = [], zoom } = /** @type {object} */ (track.getCapabilities?.() ?? {});
  /** @type {{ focusDistance?: number }} */
  const { focusDistance } = /** @type {object} */ (track.getSettings());
  const held = [{ focusMode: "single-shot" }, ...(focusDistance ? [{ focusMode: "manual", focusDistance }] : [])];
  const focus = (isHeld ? held : [{ focusMode: "continuous" }]).find(({ focusMode }) => modes.includes(focusMode));
  /** @type {object[]} */
  const advanced = [];
  // Below 1 a phone goes over to its fisheye.
  if (zoom) advanced.push({ zoom: Math.min(Math.max(1, zoom.min), zoom.max) });
  if (focus) advanced.push(focus);
  if (advanced.length) await track.applyConstraints({ advanced }).catch(() => {});
  return isHeld && Boolean(focus);
}
