CREATE TABLE graphify.version (version integer NOT NULL);

-- The id of every observation that ever arrived. It outlives the observation, so that a late repeat adds nothing.
CREATE TABLE graphify.received (space text, id text COLLATE "C", PRIMARY KEY (space, id));

CREATE TABLE graphify.observations (
    space text, id text COLLATE "C",
    number bigint GENERATED ALWAYS AS IDENTITY,  -- orders equal times
    session text COLLATE "C" NOT NULL, time float8 NOT NULL, project text NOT NULL, tool text NOT NULL,
    subject text NOT NULL, detail text NOT NULL, failed boolean NOT NULL, processed float8,
    PRIMARY KEY (id, space)
);
CREATE INDEX ON graphify.observations (space, session, time, number) WHERE processed IS NULL;

-- What the nightly run made of a chunk, as JSON. `path` is set once it is in a vault, and `reported` is a day.
CREATE TABLE graphify.results (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    space text NOT NULL, id text COLLATE "C" NOT NULL, project text NOT NULL, time float8 NOT NULL,
    kept boolean NOT NULL, result text NOT NULL, settled float8 NOT NULL, path text, reported text,
    UNIQUE (id, space)
);
CREATE INDEX ON graphify.results (space, project, number) WHERE kept;
CREATE INDEX ON graphify.results (space, time, id) WHERE kept AND path IS NULL;

-- The results that were kept, as recall searches and filters them.
CREATE TABLE graphify.memories (
    number bigint PRIMARY KEY REFERENCES graphify.results ON DELETE CASCADE,
    space text NOT NULL, project text NOT NULL, day text COLLATE "C" NOT NULL, type text NOT NULL,
    tags text[] NOT NULL, english boolean NOT NULL, words tsvector NOT NULL
);
CREATE INDEX ON graphify.memories USING gin (words);

-- No vector index: search is exact, so a filter never shortens the answer, and a model may have any size.
CREATE TABLE graphify.vectors (
    number bigint REFERENCES graphify.memories ON DELETE CASCADE, model text, embedding vector NOT NULL,
    PRIMARY KEY (number, model)
);
