"""The tables of the observation store. A released migration is never edited."""

from hdis_shared.base.database import append_only

MIGRATIONS = [
    [
        "CREATE TABLE identity (id TEXT NOT NULL)",
        "INSERT INTO identity VALUES (lower(hex(randomblob(6))))",
        "CREATE TABLE files (id INTEGER PRIMARY KEY, sha256 TEXT NOT NULL, name TEXT NOT NULL, got TEXT NOT NULL)",
        "CREATE INDEX files_by_hash ON files (sha256)",
        """CREATE TABLE observations (
            id INTEGER PRIMARY KEY, file INTEGER NOT NULL REFERENCES files,
            series TEXT NOT NULL, segment TEXT NOT NULL, area TEXT NOT NULL, period TEXT NOT NULL,
            value REAL NOT NULL, released TEXT NOT NULL, vintage TEXT NOT NULL,
            source TEXT NOT NULL, place TEXT NOT NULL)""",
        "CREATE INDEX observations_by_key ON observations (series, segment, area, period)",
        "CREATE TABLE runs (number INTEGER PRIMARY KEY, as_of TEXT NOT NULL, fingerprint TEXT)",
        """CREATE TABLE ingredients (
            id INTEGER PRIMARY KEY, file INTEGER NOT NULL REFERENCES files,
            name TEXT NOT NULL, period TEXT NOT NULL, value REAL NOT NULL, base_year INTEGER NOT NULL)""",
        *append_only("files"),
        *append_only("observations"),
        *append_only("runs"),
        *append_only("ingredients"),
    ],
    [
        """CREATE TABLE contents (
            file INTEGER PRIMARY KEY REFERENCES files, kind TEXT NOT NULL, readings BLOB NOT NULL)""",
        """CREATE TABLE withdrawals (
            id INTEGER PRIMARY KEY, file INTEGER NOT NULL UNIQUE REFERENCES files, day TEXT NOT NULL)""",
        """CREATE TABLE withdrawn (
            observation INTEGER PRIMARY KEY REFERENCES observations,
            withdrawal INTEGER NOT NULL REFERENCES withdrawals)""",
        """CREATE TABLE local (
            file INTEGER NOT NULL REFERENCES files, place TEXT NOT NULL, home_type TEXT NOT NULL,
            month INTEGER NOT NULL, sales INTEGER, new_listings INTEGER, active_listings INTEGER,
            median_price REAL, average_price REAL, days_on_market REAL, sale_to_list_pct REAL, released TEXT NOT NULL,
            PRIMARY KEY (home_type, place, month, file)) WITHOUT ROWID""",
        """CREATE TABLE boards (
            file INTEGER NOT NULL REFERENCES files, name TEXT NOT NULL, first INTEGER NOT NULL, prices TEXT NOT NULL,
            adjusted INTEGER NOT NULL, released TEXT NOT NULL)""",
        "CREATE VIEW imports_in_force AS SELECT * FROM files WHERE id NOT IN (SELECT file FROM withdrawals)",
        """CREATE VIEW observations_in_force AS
            SELECT * FROM observations WHERE id NOT IN (SELECT observation FROM withdrawn)""",
        *append_only("contents"),
        *append_only("withdrawals"),
        *append_only("withdrawn"),
        *append_only("local"),
        *append_only("boards"),
    ],
]
