// The pages are written with the server's addresses. On a published site, each is a file under the site's own folder.

export const published = document.documentElement.hasAttribute("data-published");

const PAGES = { tables: "table", games: "game", tournaments: "tournament", players: "players" };

/** The files of players and matches, by their names. */
let fileNames = { players: new Map(), matches: new Map() };

/** Null for a name that the published site doesn't have. */
export function address(path) {
  if (!published || !path.startsWith("/")) return path;
  const url = new URL(path, location.origin);
  const [, kind, id] = url.pathname.split("/");
  if (kind === "static") return path.slice(1);
  if (kind === "api") return file(url);
  return id ? `${PAGES[kind]}.html?id=${id}${url.hash}` : `${kind || "index"}.html${url.search}${url.hash}`;
}

/** The same for a request, which may be about a player or a match that is new since the page was opened. */
export async function located(path, signal) {
  if (address(path)) return address(path);
  const { players, matches } = await (await fetch("api/file-names.json", { cache: "no-cache", signal })).json();
  fileNames = { players: new Map(players), matches: new Map(matches) };
  return address(path);
}

/** Which table, game, tournament or player this page is of. */
export const subject = published
  ? (new URLSearchParams(location.search).get("id") ?? "")
  : decodeURIComponent(location.pathname.split("/")[2] ?? "");

export const playersPage = (name) => `/players/${encodeURIComponent(name)}`;

function file({ pathname, searchParams: query }) {
  const [, , kind, id] = pathname.split("/");
  const under = (names, name, path) => (names.has(name) ? path(names.get(name)) : null);
  if (kind === "players") return under(fileNames.players, decodeURIComponent(id), (n) => `api/players/${n}.json`);
  const list = { games: "games.json", standings: "standings.json", "results.csv": kind, "results.xlsx": kind }[kind];
  if (list && !id) {
    const name = query.get("handicapped") === "true" ? "standings-handicapped.json" : list;
    const path = (match) => `api/matches/${match}/${name}`;
    return query.get("match") ? under(fileNames.matches, query.get("match"), path) : path("all");
  }
  return pathname.slice(1) + (/\.(csv|xlsx)$/.test(pathname) ? "" : /real-mat\/\d/.test(pathname) ? ".jpg" : ".json");
}
