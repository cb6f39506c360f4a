// Whether this browser is the scorer's, and the spectators' link.

import { published } from "./addresses.js";
import { eventually } from "./server.js";

export const session = published ? { scorer: false, url: location.href } : await eventually("/api/session");

/** The scorer may keep score anywhere, and players at the table whose link they opened last. */
export const keepsScoreAt = (table) => session.scorer || session.table === table;

export const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(new URL(session.url).hostname);
