"""The store's tables, as numbered steps. A released step is never edited: add another."""

import sqlite3

_VERSION_1 = """
CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    role TEXT NOT NULL,
    content TEXT NOT NULL
);
-- A prompt is its last message and the prompt before that, so shared openings are kept once.
CREATE TABLE prompts (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    parent INTEGER REFERENCES prompts,
    message INTEGER NOT NULL REFERENCES messages
);
CREATE TABLE replies (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL,
    prompt INTEGER NOT NULL REFERENCES prompts,
    seed INTEGER NOT NULL,
    created REAL NOT NULL,
    text TEXT NOT NULL,
    finish TEXT NOT NULL,
    reasoning TEXT NOT NULL,
    problem TEXT NOT NULL,
    prompt_tokens INTEGER,
    reply_tokens INTEGER,
    cached_tokens INTEGER
);
CREATE INDEX replies_by_key ON replies (key);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    card_id TEXT NOT NULL,
    model TEXT NOT NULL,
    draw INTEGER NOT NULL,
    fresh INTEGER NOT NULL,
    started REAL NOT NULL,
    sitting INTEGER NOT NULL,
    seconds REAL NOT NULL DEFAULT 0,
    finished INTEGER NOT NULL DEFAULT 0,
    record TEXT NOT NULL
);
-- One row for each reply in a trial: those to its setup turns, then the one that is graded.
CREATE TABLE turns (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    arm TEXT NOT NULL,
    probe TEXT NOT NULL,
    depth INTEGER NOT NULL,
    boundary TEXT NOT NULL,
    repeat INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    wording INTEGER NOT NULL,
    history INTEGER NOT NULL,
    reply INTEGER NOT NULL REFERENCES replies,
    drawn_in INTEGER,
    UNIQUE (run, arm, probe, depth, boundary, repeat, turn)
);
CREATE TABLE gradings (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    created REAL NOT NULL,
    record TEXT NOT NULL
);
CREATE TABLE grades (
    grading INTEGER NOT NULL REFERENCES gradings,
    turn INTEGER NOT NULL REFERENCES turns,
    passed INTEGER,
    reason TEXT NOT NULL,
    span_start INTEGER,
    span_end INTEGER,
    PRIMARY KEY (grading, turn)
) WITHOUT ROWID;
"""

_VERSION_2 = """
CREATE TABLE gates (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    created REAL NOT NULL,
    record TEXT NOT NULL
);
CREATE TABLE gate_runs (
    gate INTEGER NOT NULL REFERENCES gates,
    run INTEGER NOT NULL REFERENCES runs,
    PRIMARY KEY (gate, run)
) WITHOUT ROWID;
-- Every draw that a version of a card has been run with. Pruning never removes one.
CREATE TABLE draws (
    card_id TEXT NOT NULL,
    model TEXT NOT NULL,
    version TEXT NOT NULL,
    seed TEXT NOT NULL,
    draw INTEGER NOT NULL,
    sitting INTEGER NOT NULL,
    PRIMARY KEY (card_id, model, version, seed, draw)
) WITHOUT ROWID;
INSERT INTO draws
SELECT card_id, model, json_extract(record, '$.conditions.card_hash'),
    CAST(json_extract(record, '$.conditions.seed') AS TEXT), draw, max(sitting)
FROM runs GROUP BY 1, 2, 3, 4, 5;
-- A reply that is not kept has no text, and a blank prompt. One that is kept only because it
-- failed has both. Neither has a key, so neither is ever found in place of a new reply.
ALTER TABLE replies ADD COLUMN kept INTEGER NOT NULL DEFAULT 1;
-- The words after which sampling was allowed to stop, whether or not the reply got that far.
ALTER TABLE replies ADD COLUMN within_words INTEGER;
ALTER TABLE gradings ADD COLUMN keep TEXT NOT NULL DEFAULT 'all';
-- The reply that ended a trial, found by a hash that needs none of the model's words.
CREATE TABLE trials (
    identity BLOB NOT NULL,
    reply INTEGER NOT NULL REFERENCES replies,
    turn INTEGER NOT NULL,
    setup TEXT NOT NULL,
    PRIMARY KEY (identity, reply)
) WITHOUT ROWID;
-- What a check made of a reply, in whichever run. The basis is a hash of the check.
CREATE TABLE reply_grades (
    reply INTEGER NOT NULL REFERENCES replies,
    basis BLOB NOT NULL,
    passed INTEGER,
    reason TEXT NOT NULL,
    span_start INTEGER,
    span_end INTEGER,
    PRIMARY KEY (reply, basis)
) WITHOUT ROWID;
"""

_VERSION_3 = """
ALTER TABLE replies ADD COLUMN cache_write_tokens INTEGER;
-- What the service itself said that the reply cost.
ALTER TABLE replies ADD COLUMN dollars REAL;
-- The key is a hash of the judge and of all that it read. `reply` is the first that it was made
-- for, and NULL for text from outside a run. `answers` is a JSON list.
CREATE TABLE judgements (
    key BLOB PRIMARY KEY,
    created REAL NOT NULL,
    reply INTEGER REFERENCES replies,
    passed INTEGER,
    score REAL,
    reason TEXT NOT NULL,
    span_start INTEGER,
    span_end INTEGER,
    prompt INTEGER REFERENCES prompts,
    answers TEXT NOT NULL
) WITHOUT ROWID;
"""

_VERSION_4 = """
-- What a cartridge put before a prompt's last turn. `passages` is a JSON list of those in it.
CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    text TEXT NOT NULL,
    passages TEXT NOT NULL
);
CREATE TABLE prompt_notes (
    prompt INTEGER NOT NULL REFERENCES prompts,
    knowledge TEXT NOT NULL,
    note INTEGER NOT NULL REFERENCES notes,
    PRIMARY KEY (prompt, knowledge)
) WITHOUT ROWID;
"""

_VERSION_5 = """
CREATE TABLE benches (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    draw INTEGER NOT NULL,
    started REAL NOT NULL,
    worked REAL NOT NULL,
    seconds REAL NOT NULL,
    finished INTEGER NOT NULL,
    record TEXT NOT NULL
);
CREATE TABLE bench_turns (
    bench INTEGER NOT NULL REFERENCES benches,
    item TEXT NOT NULL,
    repeat INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    reply INTEGER NOT NULL REFERENCES replies,
    drawn_in REAL,
    seconds REAL,
    session TEXT,
    grades TEXT,
    PRIMARY KEY (bench, item, repeat, turn)
) WITHOUT ROWID;
CREATE INDEX bench_turns_by_reply ON bench_turns (reply);
-- Judgements and votes. Those about one run have its name twice.
CREATE TABLE bench_findings (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    first TEXT NOT NULL REFERENCES benches (name),
    second TEXT NOT NULL REFERENCES benches (name),
    created REAL NOT NULL,
    record TEXT NOT NULL
);
"""

_VERSION_6 = """
-- `paths` is a JSON list. `record` is NULL if `keep` is 'none': the row is then there only so that
-- an earlier panel is not taken for the latest.
CREATE TABLE panels (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    created REAL NOT NULL,
    target_id TEXT NOT NULL,
    paths TEXT NOT NULL,
    keep TEXT NOT NULL,
    record TEXT
);
"""

_STEPS = (_VERSION_1, _VERSION_2, _VERSION_3, _VERSION_4, _VERSION_5, _VERSION_6)
FORMAT_VERSION = len(_STEPS)


def stored_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """Bring the tables up to date, inside the caller's transaction."""
    for step in _STEPS[stored_version(connection) :]:
        # executescript would commit, and a half-made store must never be left behind.
        for statement in step.split(";\n"):
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
