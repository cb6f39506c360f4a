"""The database's tables, as each version left them."""

import sqlite3

from winkeye.rules.match import player_key

FILE_NAME = "winkeye.sqlite3"


def _append_only(*tables: str) -> str:
    return "".join(
        f"CREATE TRIGGER no_{verb}_{table} BEFORE {verb} ON {table} BEGIN SELECT RAISE(ABORT, 'append-only'); END;"
        for verb in ("update", "delete")
        for table in tables
    )


def _never_reusing_ids(table: str, columns: str) -> str:
    """SQLite can add AUTOINCREMENT only by making the table again."""
    return f"""
    CREATE TABLE remade (id INTEGER PRIMARY KEY AUTOINCREMENT{columns});
    INSERT INTO remade SELECT * FROM {table};
    DROP TABLE {table};
    ALTER TABLE remade RENAME TO {table};
    """


_FIRST = """
CREATE TABLE runs (id INTEGER PRIMARY KEY);
CREATE TABLE tables (number INTEGER PRIMARY KEY, camera TEXT, corners TEXT, calibration TEXT);
CREATE TABLE games (id INTEGER PRIMARY KEY, table_number INTEGER NOT NULL, created TEXT NOT NULL);
CREATE INDEX games_by_table ON games (table_number, id);
CREATE TABLE headings (id INTEGER PRIMARY KEY, game INTEGER NOT NULL REFERENCES games, heading TEXT NOT NULL);
CREATE INDEX headings_by_game ON headings (game, id);
CREATE TABLE events (
    game INTEGER NOT NULL REFERENCES games, number INTEGER NOT NULL, event TEXT NOT NULL, PRIMARY KEY (game, number)
);
CREATE TABLE pictures (
    game INTEGER NOT NULL REFERENCES games, event INTEGER NOT NULL, area TEXT NOT NULL, jpeg BLOB NOT NULL,
    PRIMARY KEY (game, event)
);
CREATE TABLE summaries (game INTEGER PRIMARY KEY REFERENCES games, match_key TEXT NOT NULL, summary TEXT NOT NULL);
CREATE INDEX summaries_by_match ON summaries (match_key);
CREATE TABLE handicaps (match_key TEXT PRIMARY KEY, handicaps TEXT NOT NULL);
""" + _append_only("games", "headings", "events")
_SECOND = """
ALTER TABLE tables ADD COLUMN mat TEXT;
CREATE TABLE writes (key TEXT PRIMARY KEY, request TEXT NOT NULL);
CREATE TABLE clocks (game INTEGER PRIMARY KEY REFERENCES games, time_s REAL NOT NULL);
CREATE TABLE damage (game INTEGER PRIMARY KEY REFERENCES games, parts TEXT NOT NULL, notice TEXT NOT NULL);
CREATE TABLE tournaments (id INTEGER PRIMARY KEY, plan TEXT NOT NULL, key TEXT);
CREATE TABLE fixtures (id INTEGER PRIMARY KEY, tournament INTEGER NOT NULL);
CREATE TABLE fixture_games (game INTEGER PRIMARY KEY REFERENCES games, fixture INTEGER NOT NULL);
"""
_THIRD = """
ALTER TABLE tables ADD COLUMN retired INTEGER;
ALTER TABLE tables ADD COLUMN shows_mat INTEGER;
CREATE TABLE mat_pictures (
    game INTEGER NOT NULL REFERENCES games, event INTEGER NOT NULL, jpeg BLOB NOT NULL, PRIMARY KEY (game, event)
);
"""
_FOURTH = f"""
{_never_reusing_ids("runs", "")}
{_never_reusing_ids("games", ", table_number INTEGER NOT NULL, created TEXT NOT NULL")}
{_never_reusing_ids("tournaments", ", plan TEXT NOT NULL, key TEXT")}
{_never_reusing_ids("fixtures", ", tournament INTEGER NOT NULL")}
{_append_only("games")}
CREATE INDEX games_by_table ON games (table_number, id);

CREATE TABLE corrections (game INTEGER NOT NULL REFERENCES games, part TEXT NOT NULL, PRIMARY KEY (game, part));
UPDATE summaries SET match_key = player_key(match_key);
UPDATE OR IGNORE handicaps SET match_key = player_key(match_key);

CREATE TABLE identities (game INTEGER PRIMARY KEY REFERENCES games, uid TEXT NOT NULL, imported_revision INTEGER);
CREATE INDEX identities_by_uid ON identities (uid);
INSERT INTO identities SELECT id, id || '@' || created, NULL FROM games;

CREATE TABLE consents (game INTEGER PRIMARY KEY REFERENCES games, state TEXT NOT NULL);
CREATE TABLE withdrawals (what TEXT NOT NULL, subject TEXT NOT NULL, game INTEGER NOT NULL, id TEXT PRIMARY KEY);
UPDATE tables SET shows_mat = 0 WHERE retired AND shows_mat;
INSERT INTO consents SELECT id, CASE WHEN shows_mat THEN 'shown' ELSE 'hidden' END
    FROM games JOIN tables ON number = table_number WHERE id IN (SELECT game FROM mat_pictures);
INSERT INTO withdrawals SELECT 'tables_pictures', number, max(id), number || '@' || max(created)
    FROM games JOIN tables ON number = table_number WHERE shows_mat = 0 GROUP BY number;
"""
_MIGRATIONS = (_FIRST, _SECOND, _THIRD, _FOURTH)
SCHEMA_VERSION = len(_MIGRATIONS)


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """All the way or not at all. Foreign keys must be off, as they are on a new connection."""
    if steps := "".join(_MIGRATIONS[version_of(connection) :]):
        connection.create_function("player_key", 1, player_key)
        connection.executescript(f"BEGIN; {steps} PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;")


def is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
