// A pile from the side, as a stack. A stack can't show every overlap, so words go with it.

import { s } from "../lib/dom.js";
import { capital, listed } from "../lib/words.js";
import { levels, winksUnder } from "./piles.js";
import { PAINT, letter } from "./wink.js";

const WIDTH = { large: 44, small: 32 };
const [THICKNESS, STOREY, GAP] = [15, 16, 2];

export function sideView(position, pile) {
  const height = levels(position);
  const top = Math.max(...pile.map(({ id }) => height.get(id)));
  const x = spread(position, pile, height, top);
  const y = ({ id }) => (top - height.get(id)) * STOREY + THICKNESS / 2;
  const edges = pile.flatMap((wink) => [-1, 1].map((way) => x.get(wink.id) + (way * WIDTH[wink.size]) / 2));
  const [left, right] = [Math.min(...edges) - 4, Math.max(...edges) + 4];
  const floor = top * STOREY + THICKNESS + 2;
  return s(
    "svg",
    {
      class: "side-view",
      viewBox: `${left} -2 ${right - left} ${floor + 4}`,
      "--width": right - left,
      "aria-hidden": "true",
    },
    s("path", { d: `M${left} ${floor}H${right}`, stroke: "#66728a", "stroke-width": 2 }),
    pile.map((wink) => s("g", { transform: `translate(${x.get(wink.id)} ${y(wink)})` }, bar(wink))),
  );
}

export function pileInWords(position, pile) {
  const covering = pile.map((wink) => [wink, winksUnder(position, wink.id)]).filter(([, under]) => under.length);
  return capital(
    covering.map(([wink, under]) => `${wink.colour} on ${listed(under.map(({ colour }) => colour))}`).join("; "),
  );
}

function bar(wink) {
  const [width, { face, edge }] = [WIDTH[wink.size], PAINT[wink.colour]];
  const shape = { x: -width / 2, y: -THICKNESS / 2, width, height: THICKNESS, rx: THICKNESS / 2 };
  return [s("rect", { ...shape, fill: face, stroke: wink.colour === "red" ? "#fff" : edge }), letter(wink.colour, 12)];
}

/** Each wink goes as nearly over the middle of those it covers as its neighbours allow. */
function spread(position, pile, height, top) {
  const x = new Map();
  for (let level = 0; level <= top; level++) {
    const wish = (wink) => {
      const below = winksUnder(position, wink.id).filter(({ id }) => height.get(id) < level);
      return below.length ? below.reduce((sum, { id }) => sum + x.get(id), 0) / below.length : 0;
    };
    const row = pile.filter(({ id }) => height.get(id) === level);
    row.sort((a, b) => wish(a) - wish(b) || (a.mm?.[0] ?? 0) - (b.mm?.[0] ?? 0));
    let edge = -Infinity;
    for (const wink of row) {
      x.set(wink.id, Math.max(wish(wink), edge + WIDTH[wink.size] / 2));
      edge = x.get(wink.id) + WIDTH[wink.size] / 2 + GAP;
    }
    const drift = row.reduce((sum, wink) => sum + x.get(wink.id) - wish(wink), 0) / row.length;
    row.forEach(({ id }) => x.set(id, x.get(id) - drift));
  }
  return x;
}
