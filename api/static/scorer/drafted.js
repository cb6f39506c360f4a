// @ts-check
// What a draft of edits may be about: how a table stands now, or how an earlier shot ended.

/**
 * @typedef {import("winkeye-api").components["schemas"]} Schemas
 * @typedef {{action: string, wink: string}} Change
 * @typedef {[label: string, effect: string, event: (changes: Change[]) => object]} Way A way to save the draft.
 * @typedef {object} Subject
 * @property {number} game
 * @property {number} [event] The earlier shot's.
 * @property {number} version What a write names as the one that it was made against.
 * @property {string} basis What a draft rests on. The version can change without disturbing it.
 * @property {object} reading
 * @property {object} mat
 * @property {Record<string, string>} players
 * @property {string} caption
 * @property {string} news The last thing to have happened.
 * @property {Way[]} ways
 */

/**
 * The winks that went off, once these changes are made. One that is then potted or unplayed didn't.
 * @param {string[]} earlier
 * @param {Change[]} changes
 */
export function offMat(earlier, changes) {
  const off = new Set(earlier);
  for (const { action, wink } of changes) {
    if (action === "off") off.add(wink);
    if (action === "pot" || action === "unplay") off.delete(wink);
  }
  return [...off];
}

/**
 * @param {Schemas["TableState"]} state
 * @returns {Subject}
 */
export function theTable(state) {
  const { game_id: game, last_step: last, last_shot: shot, to_play: colour, position, doubts } = state;
  const { whole_mat, tiddlies, tiddly_range, score, score_certain } = state;
  /** @type {Way[]} */
  const ways = [["Save the position", "The turn stays as it is", () => ({ type: "correction" })]];
  if (last && last.event === shot?.event)
    ways.push(["Save as how the last shot ended", "A pot earns its extra shot", amending(last.event, shot)]);
  if (colour && !state.void) {
    const effect = state.camera ? "For one that the camera missed" : "Play moves on";
    ways.push([`Save as ${colour}’s shot`, effect, (changes) => ({ type: "shot", off_mat: offMat([], changes) })]);
  }
  return {
    game,
    version: state.version,
    basis: JSON.stringify([game, last?.event, position, doubts]),
    reading: { ...position, doubts, whole_mat, tiddlies, tiddly_range, score, score_certain },
    mat: state.mat,
    players: state.players,
    caption: "Correcting",
    news: state.last_event?.text ?? "Everything was taken back",
    ways,
  };
}

/**
 * @param {{id: number, mat: object, players: Record<string, string>}} game
 * @param {Schemas["Step"]} step
 * @param {Schemas["PastShot"]} past
 * @returns {Subject}
 */
export function anEarlierShot({ id, mat, players }, { event, shot }, { revision, reading }) {
  const name = shot ? `shot ${shot.number}` : "this position";
  return {
    game: id,
    event,
    version: revision,
    basis: JSON.stringify([id, event, reading]),
    reading,
    mat,
    players,
    caption: `Correcting ${name}`,
    news: `Someone else corrected ${name}`,
    ways: [[`Save ${name}`, "It holds until those winks next moved", amending(event, shot)]],
  };
}

/**
 * @param {number} event
 * @param {Schemas["PlayedShot"] | null} shot
 * @returns {Way[2]}
 */
const amending = (event, shot) => (changes) => ({
  type: "amend",
  event,
  ...(shot && { off_mat: offMat(shot.off_mat, changes) }),
});
