// Requests to the server. Every failure is a Refusal, whose message can be shown as it is.

import { located, published } from "./addresses.js";
import { h } from "./dom.js";
import { reloadIfRestored, restoresHeader } from "./restores.js";

const PATIENCE_MS = 20_000;
const PHOTO_PATIENCE_MS = 320_000;

const MISSING = new Response(null, { status: 404 });

const PLAINER = {
  stale: "The game changed just now, so nothing was saved. Check how it stands, then try again.",
  other_game:
    "Nothing was saved, because a new game has begun at this table. Correct the last one from the list of games.",
  unanswered:
    "The server didn’t answer, so that may or may not be saved. Check your Wi-Fi. If it doesn’t show, try again: it won’t count twice.",
  bad_corners: "Those four points don’t outline the mat. Drag each on to one of its corners, or start again.",
  unauthorised:
    "Only the scorer may do that. Open the scorer’s link in this browser or, for your own game, scan this table’s code.",
};

export class Refusal extends Error {
  constructor(code, message) {
    super(PLAINER[code] ?? message);
    this.code = code;
  }
}

export const get = (path) => send("GET", path);
export const post = (path, body, signal) => send("POST", path, body, { signal });

// Phones on plain HTTP have no randomUUID.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The keys of the writes that may or may not have arrived, by what they asked. */
const unanswered = new Map();

/**
 * Changes a game or a tournament. `meant` may have the `game` and the `version` that the scorer was looking at, and the server refuses the
 * write if either has moved on. The same write sent again has the same `key`, so it is saved only once.
 */
export async function write(method, path, body, { game, version, key, signal } = {}) {
  const parts = body instanceof FormData ? [...body.values()].map((part) => [part.name ?? part, part.size]) : body;
  const asked = JSON.stringify([method, path, parts, game, version]);
  unanswered.set(asked, key ?? unanswered.get(asked) ?? newKey());
  const headers = {
    ...(version !== undefined && { "If-Match": `"${version}"` }),
    ...(game && { "Winkeye-Game": game }),
    "Idempotency-Key": unanswered.get(asked),
  };
  try {
    const data = await send(method, path, body, { headers, signal });
    unanswered.delete(asked);
    return data;
  } catch (error) {
    throw error.code === "offline" ? new Refusal("unanswered") : error;
  }
}

export async function send(method, path, body, { headers: more, signal: cancel } = {}) {
  const isForm = body instanceof FormData;
  const headers = {
    ...more,
    ...(method !== "GET" && restoresHeader()),
    ...(body && !isForm && { "Content-Type": "application/json" }),
  };
  const signal = patience(isForm || path.includes("/camera") ? PHOTO_PATIENCE_MS : PATIENCE_MS, cancel);
  let reply, data;
  try {
    const url = await located(path, signal);
    // A web host doesn't know that a published file may change, and lets browsers keep it.
    const cache = published ? "no-cache" : "default";
    reply = url
      ? await fetch(url, { method, headers, signal, cache, body: isForm ? body : JSON.stringify(body) })
      : MISSING;
    reloadIfRestored(reply);
    data = await reply.json();
  } catch {
    if (published && reply?.status === 404) throw new Refusal("not_found", "That isn’t on this site.");
    if (reply?.status === 413) throw new Refusal("too_large", "That is too large to send. Try a smaller photo.");
    throw new Refusal("offline", "The server didn’t answer. Check your Wi-Fi, then try again.");
  }
  if (!reply.ok) throw new Refusal(data.error?.code, data.error?.message ?? "The server failed. Try again.");
  return data;
}

/** `AbortSignal.timeout` needs Safari 16, and `AbortSignal.any` a later one still. */
export function patience(ms, cancel) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  if (cancel?.aborted) controller.abort();
  cancel?.addEventListener("abort", () => controller.abort());
  return controller.signal;
}

/** For what a page can't start without. A projector or OBS has nobody to press reload. */
export const eventually = (path) => unless(null, path);

/** The same, but null if it is refused with this code. */
export async function unless(code, path) {
  for (;;) {
    try {
      return await get(path);
    } catch (error) {
      if (error.code === code) return null;
      // A web host may yet get the file, so it is still asked for.
      if (error.code === "not_found") {
        const home = h("a", { href: "/" }, "See the tables and results.");
        document.querySelector("p.loading")?.replaceChildren("There is no such page here. ", home);
      }
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }
}

export function photoForm(file, corners, mat) {
  const form = new FormData();
  form.append("photo", file);
  if (corners) form.append("corners", JSON.stringify(corners));
  if (mat) form.append("mat", mat);
  return form;
}
