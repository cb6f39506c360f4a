// Nobody scrolls a projector, so a table that is too long for its box shows itself a page at a time.

const PAGE_MS = 8000;
// It holds still for someone who is using it.
const HANDS_OFF_MS = 30_000;

export function turnPages(box) {
  let touchedAt = -Infinity;
  for (const gesture of ["wheel", "pointerdown", "keydown"])
    box.addEventListener(gesture, () => (touchedAt = performance.now()), { passive: true });
  setInterval(() => {
    if (performance.now() - touchedAt < HANDS_OFF_MS) return;
    const { top, bottom } = box.getBoundingClientRect();
    const rows = [...box.querySelectorAll("tbody tr")].map((row) => row.getBoundingClientRect());
    const next = rows.find((row) => row.bottom > bottom + 1);
    box.scrollTop = next ? box.scrollTop + next.top - top - box.querySelector("thead").offsetHeight : 0;
  }, PAGE_MS);
}
