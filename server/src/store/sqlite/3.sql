-- One log for all the club's tournaments, so that each change is decided on everything before it.
CREATE TABLE tournament_log (number INTEGER PRIMARY KEY, tournament TEXT NOT NULL, events TEXT NOT NULL) STRICT;
CREATE INDEX logs_of_tournaments ON tournament_log (tournament, number);

-- It follows from the log. A tournament is open until it is finished and its unwanted rooms are closed.
CREATE TABLE tournaments (
    id TEXT PRIMARY KEY,
    number INTEGER NOT NULL UNIQUE,
    is_open INTEGER NOT NULL,
    summary TEXT NOT NULL
) STRICT;
CREATE INDEX open_tournaments ON tournaments (number) WHERE is_open = 1;

-- The result of a booked room, from when it is counted until its tournament or the ladder takes it.
CREATE TABLE booked_results (
    -- It is empty for the ladder.
    tournament TEXT NOT NULL,
    number INTEGER NOT NULL,
    result TEXT NOT NULL,
    PRIMARY KEY (tournament, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE residents (
    member INTEGER PRIMARY KEY REFERENCES members ON DELETE CASCADE,
    residence TEXT NOT NULL,
    -- What the bot last said, less the calls that it has had since.
    free INTEGER NOT NULL,
    expires_unix_s INTEGER NOT NULL
) STRICT;

CREATE TABLE bot_calls (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    room TEXT NOT NULL,
    expires_unix_s INTEGER NOT NULL,
    PRIMARY KEY (member, room)
) STRICT, WITHOUT ROWID;

CREATE TABLE ladder_matches (
    number INTEGER PRIMARY KEY,
    -- `on`, `over` or `void`.
    status TEXT NOT NULL,
    -- The players' folded names.
    first_player TEXT NOT NULL,
    second_player TEXT NOT NULL,
    bout TEXT NOT NULL
) STRICT;
CREATE INDEX ladder_matches_on ON ladder_matches (number) WHERE status = 'on';

CREATE TABLE ladder_standings (
    member INTEGER PRIMARY KEY REFERENCES members ON DELETE CASCADE,
    rating REAL NOT NULL,
    standing TEXT NOT NULL
) STRICT;
CREATE INDEX ladder_by_rating ON ladder_standings (rating);
