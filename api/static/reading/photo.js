// An uploaded photo, whole or enlarged, with a ring round each wink that was read from it.

import { s } from "../lib/dom.js";
import { inPlay, radius } from "../mat/equipment.js";
import { around, shaped } from "../mat/framing.js";
import { PAINT } from "../mat/wink.js";
import { isPotCard, winksMeant } from "./answers.js";

const ROUND_A_PILE_MM = 28;
// Far enough out to leave the edges that are in question plain to see.
const RING_CLEAR_MM = 3;
const ROUND_THE_POT_MM = 48;

/** `photo` has the `url`, `width_px`, `height_px`, `px_per_mm` and `pot_pixel`. */
export function markedPhoto(photo, reading, selected) {
  const seen = reading.winks.filter((wink) => wink.pixel);
  const chosen = seen.filter(({ id }) => id === selected);
  const pixels = (chosen.length ? chosen : seen.filter(inPlay)).map((wink) => wink.pixel);
  const frame = pixels.length ? shaped(around(pixels, ROUND_THE_POT_MM * photo.px_per_mm), 3 / 2) : whole(photo);
  const ring = (wink) => {
    const [cx, cy] = wink.pixel;
    const line = {
      cx,
      cy,
      r: (radius(wink) + 1.5) * photo.px_per_mm,
      fill: "none",
      "vector-effect": "non-scaling-stroke",
    };
    const dashes = wink.state === "squopped" && "3 3";
    return s("circle", {
      ...line,
      stroke: PAINT[wink.colour].edge,
      "stroke-width": wink.id === selected ? 3 : 1,
      "stroke-dasharray": dashes,
    });
  };
  return view(photo, frame, "The photo, with a ring round each wink", seen.map(ring));
}

/** The winks that a doubt means, or those of the choice with this number. */
export function enlarged(photo, reading, doubt, choice) {
  const seen = reading.winks.filter((wink) => wink.pixel);
  const asked = choice === undefined ? doubt.choices.length === 1 && doubt.choices[0] : doubt.choices[choice];
  const ofChoice = asked ? winksMeant(asked, seen) : [];
  const meant = ofChoice.length || isPotCard(doubt) ? ofChoice : seen.filter(({ id }) => doubt.winks.includes(id));
  const inPot = doubt.kind === "pot" && photo.pot_pixel;
  const pixelsOf = (winks) => winks.map((wink) => wink.pixel);
  const pixels = inPot ? [photo.pot_pixel, ...pixelsOf(seen.filter(({ state }) => state === "potted"))] : pixelsOf(meant);
  const margin = (inPot ? ROUND_THE_POT_MM : ROUND_A_PILE_MM) * photo.px_per_mm;
  const ring = ({ pixel: [cx, cy], ...wink }) =>
    s("circle", { class: "meant", cx, cy, r: (radius(wink) + RING_CLEAR_MM) * photo.px_per_mm });
  return view(
    photo,
    pixels.length ? shaped(around(pixels, margin), 1) : whole(photo),
    "That part of the photo, enlarged",
    meant.map(ring),
  );
}

/** The server sends pictures as data: URLs, which are slow to handle at this size. */
export function blobOf(dataUrl) {
  const bytes = Uint8Array.from(atob(dataUrl.split(",")[1]), (character) => character.charCodeAt(0));
  return new Blob([bytes], { type: "image/jpeg" });
}

const whole = (photo) => [0, 0, photo.width_px, photo.height_px];

function view(photo, frame, label, marks) {
  const image = s("image", { href: photo.url, x: -0.5, y: -0.5, width: photo.width_px, height: photo.height_px });
  return s("svg", { class: "picture", viewBox: frame.join(" "), role: "img", "aria-label": label }, image, marks);
}
