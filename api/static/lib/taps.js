// A hurried finger taps twice, and by the second tap the first has put something else under it.

import { h } from "./dom.js";

const SECOND_TAP_MS = 600;

let [lastTap, shields] = [null, 0];

addEventListener(
  "click",
  (event) => {
    // A key has no place on the screen, so there is nothing to shield.
    const isKey = event.detail === 0;
    if (isKey && shields && !lastTap) {
      event.preventDefault();
      event.stopPropagation();
    } else lastTap = isKey ? null : [event.clientX, event.clientY];
  },
  { capture: true },
);

/** Does the work of a tap. Until a moment after it is done, another tap in the same place does nothing. */
export async function singly(work) {
  const shield = lastTap && h("div", { class: "shield", "--x": `${lastTap[0]}px`, "--y": `${lastTap[1]}px` });
  if (shield) document.body.append(shield);
  shields += 1;
  try {
    return await work();
  } finally {
    setTimeout(() => {
      shield?.remove();
      shields -= 1;
    }, SECOND_TAP_MS);
  }
}
