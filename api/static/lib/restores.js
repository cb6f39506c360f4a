// @ts-check
// Each reply says how many backups have been restored. After another, all that a page holds may be wrong.

const HEADER = "Winkeye-Restores";

/** @type {number | null} */
let known = null;

/** For a write, which the server refuses if it was meant for the games before a restore. */
export const restoresHeader = () => (known === null ? {} : { [HEADER]: String(known) });

/**
 * A proxy's cache may give an earlier count, which is no news.
 * @param {Response} reply
 */
export function reloadIfRestored(reply) {
  const said = reply.headers.get(HEADER);
  if (said === null) return;
  known ??= Number(said);
  if (Number(said) > known) location.reload();
}
