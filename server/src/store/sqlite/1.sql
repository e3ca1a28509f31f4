CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    summary TEXT NOT NULL,
    listed INTEGER NOT NULL,
    listed_when_idle INTEGER NOT NULL,
    queue TEXT,
    keep_s INTEGER NOT NULL,
    -- Null while a server has the room loaded.
    expires_unix_s INTEGER
) STRICT;
CREATE INDEX listed_rooms ON rooms (code) WHERE listed;
CREATE INDEX queueing_rooms ON rooms (queue, code) WHERE queue IS NOT NULL;
CREATE INDEX idle_rooms ON rooms (expires_unix_s) WHERE expires_unix_s IS NOT NULL;

-- With row ids, so that the events of one commit share a page whatever their rooms.
CREATE TABLE events (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    body BLOB NOT NULL,
    UNIQUE (room, seq)
) STRICT;

CREATE TABLE snapshots (
    room TEXT PRIMARY KEY REFERENCES rooms ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    state BLOB NOT NULL
) STRICT;

CREATE TABLE tokens (
    hash BLOB PRIMARY KEY,
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    player INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX room_tokens ON tokens (room);

CREATE TABLE matches (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    record TEXT NOT NULL UNIQUE,
    public INTEGER NOT NULL,
    ended_unix_s INTEGER NOT NULL,
    summary TEXT NOT NULL
) STRICT;
CREATE INDEX public_matches ON matches (number) WHERE public;
CREATE INDEX match_ends ON matches (ended_unix_s);

CREATE TABLE match_events (
    match_number INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (match_number, seq)
) STRICT, WITHOUT ROWID;
