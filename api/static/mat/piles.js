// A position's squops, arranged for drawing.

export const winkOf = (position, id) => position.winks.find((wink) => wink.id === id);

export const winksUnder = (position, id) =>
  position.squops.filter((squop) => squop.over === id).map((squop) => winkOf(position, squop.under));

export const winksOver = (position, id) =>
  position.squops.filter((squop) => squop.under === id).map((squop) => winkOf(position, squop.over));

/** Each wink's height, from 0 on the felt. A cycle of squops is cut where it is first met. */
export function levels(position) {
  const found = new Map();
  const level = (id) => {
    if (!found.has(id)) {
      found.set(id, -1);
      found.set(id, Math.max(-1, ...winksUnder(position, id).map((wink) => level(wink.id))) + 1);
    }
    return found.get(id);
  };
  position.winks.forEach((wink) => level(wink.id));
  return found;
}

/** The groups of winks that squops join, largest first. */
export function piles(position) {
  let groups = [];
  for (const { over, under } of position.squops) {
    const joined = groups.filter((group) => group.has(over) || group.has(under));
    groups = [
      ...groups.filter((group) => !joined.includes(group)),
      new Set([over, under, ...joined.flatMap((g) => [...g])]),
    ];
  }
  return groups.map((ids) => position.winks.filter((wink) => ids.has(wink.id))).sort((a, b) => b.length - a.length);
}
