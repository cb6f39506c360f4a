// @ts-check
// What an overlay's address asks of it.

const PARTS = ["score", "turn", "shot", "mat", "match"];
const CORNERS = ["bottom", "top", "bottom-left", "bottom-right", "top-left", "top-right"];

/**
 * Whatever can't be understood is left as usual, and is named among the `problems`.
 * @param {string} search
 */
export function directionIn(search) {
  const query = new URLSearchParams(search.toLowerCase());
  /** @type {string[]} */
  const problems = [];
  /** @type {(name: string, allowed: string[], given: string[]) => string[]} */
  const among = (name, allowed, given) => {
    const unknown = given.find((word) => !allowed.includes(word));
    if (unknown !== undefined) problems.push(`“${unknown}” isn’t known. For ${name}, choose from ${allowed.join(", ")}.`);
    return unknown === undefined && given.length ? given : allowed;
  };
  /** @type {(name: string, least: number, most: number, usual: number) => number} */
  const number = (name, least, most, usual) => {
    const given = Number(query.get(name) || usual);
    if (given >= least && given <= most) return given;
    problems.push(`For ${name}, give a number from ${least} to ${most}.`);
    return usual;
  };
  /** @param {string} name */
  const words = (name) => (query.get(name) ?? "").split(/[ ,]+/).filter(Boolean);
  const parts = new Set(among("parts", PARTS, words("parts")));
  if (query.get("mat") === "no") parts.delete("mat");
  const [corner] = among("corner", CORNERS, words("corner"));
  return { parts, corner, size: number("size", 50, 150, 100) / 100, delayS: number("delay", 0, 600, 0), problems };
}
