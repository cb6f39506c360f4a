// How colours, winks, players and times are written.

export const COLOURS = ["blue", "green", "red", "yellow"];
export const SIDES = { blue_red: ["blue", "red"], green_yellow: ["green", "yellow"] };

const FRACTIONS = { "1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾" };

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

export const winkName = (wink) => `${wink.size} ${wink.colour}`;
export const fromThePot = ({ mm }) => `${Math.round(Math.hypot(...mm) / 10)} cm from the pot`;

export const stateName = (wink) =>
  ({ potted: "in the pot", unplayed: "not played yet", unseen: "not seen" })[wink.state] ?? wink.state;

export const colourAndPlayer = (colour, players) => capital(colour) + (players[colour] ? ` (${players[colour]})` : "");

export function sideName(side, players = {}) {
  const names = new Set(SIDES[side].map((colour) => players[colour]).filter(Boolean));
  return names.size ? [...names].join(" & ") : capital(SIDES[side].join(" & "));
}

export const tableName = (table) => (table ? `Table ${table}` : "No table");
export const teamName = (names) => names.join(" & ");
export const versus = (fixture) => `${teamName(fixture.blue_red)} v ${teamName(fixture.green_yellow)}`;

/** The server's "7/3" as 2⅓. */
export function pointsText(fraction) {
  const [top, bottom = 1] = fraction.split("/").map(Number);
  if (bottom === 1) return fraction;
  return `${Math.floor(top / bottom) || ""}${FRACTIONS[`${top % bottom}/${bottom}`]}`;
}

export function pointsValue(fraction) {
  const [top, bottom = 1] = fraction.split("/").map(Number);
  return top / bottom;
}

export function minutes(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** With the date too, unless it is today's. */
export function when(time) {
  const date = new Date(time);
  const day = date.toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
  return date.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" });
}
