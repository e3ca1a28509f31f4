-- One log for all the club's tournaments, so that each change is decided on everything before it.
CREATE TABLE tournament_log (number bigint PRIMARY KEY, tournament text COLLATE "C" NOT NULL, events text NOT NULL);
CREATE INDEX logs_of_tournaments ON tournament_log (tournament, number);

-- It follows from the log. A tournament is open until it is finished and its unwanted rooms are closed.
CREATE TABLE tournaments (
    id text COLLATE "C" PRIMARY KEY,
    number bigint NOT NULL UNIQUE,
    is_open bigint NOT NULL,
    summary text NOT NULL
);
CREATE INDEX open_tournaments ON tournaments (number) WHERE is_open = 1;

-- The result of a booked room, from when it is counted until its tournament or the ladder takes it.
CREATE TABLE booked_results (
    -- It is empty for the ladder.
    tournament text COLLATE "C" NOT NULL,
    number bigint NOT NULL,
    result text NOT NULL,
    PRIMARY KEY (tournament, number)
);

CREATE TABLE residents (
    member bigint PRIMARY KEY REFERENCES members ON DELETE CASCADE,
    residence text NOT NULL,
    -- What the bot last said, less the calls that it has had since.
    free bigint NOT NULL,
    expires_unix_s bigint NOT NULL
);

CREATE TABLE bot_calls (
    member bigint NOT NULL REFERENCES members ON DELETE CASCADE,
    room text COLLATE "C" NOT NULL,
    expires_unix_s bigint NOT NULL,
    PRIMARY KEY (member, room)
);

CREATE TABLE ladder_matches (
    number bigint PRIMARY KEY,
    -- `on`, `over` or `void`.
    status text NOT NULL,
    -- The players' folded names.
    first_player text NOT NULL,
    second_player text NOT NULL,
    bout text NOT NULL
);
CREATE INDEX ladder_matches_on ON ladder_matches (number) WHERE status = 'on';

CREATE TABLE ladder_standings (
    member bigint PRIMARY KEY REFERENCES members ON DELETE CASCADE,
    rating double precision NOT NULL,
    standing text NOT NULL
);
CREATE INDEX ladder_by_rating ON ladder_standings (rating);

-- An earlier node would let anyone into a booked room and lose its result, so it cannot take a new lease once
-- there may be one.
CREATE FUNCTION refuse_nodes_that_cannot_book() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM tournaments) OR EXISTS (SELECT FROM residents) OR EXISTS (SELECT FROM ladder_matches) THEN
        RAISE 'this database has tournaments or resident bots, so this node must be upgraded before it can rejoin';
    END IF;
    RETURN NEW;
END
$$;
CREATE TRIGGER nodes_that_cannot_book BEFORE INSERT ON nodes FOR EACH ROW WHEN (NEW.format < 3)
    EXECUTE FUNCTION refuse_nodes_that_cannot_book();
