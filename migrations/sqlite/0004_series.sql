-- Like a campaign, a series is out of sight at revision 0.
CREATE TABLE series (
    id                TEXT PRIMARY KEY,
    created_at        INTEGER NOT NULL,
    revision          INTEGER NOT NULL DEFAULT 0, -- rises when what it would learn may change
    settings_revision INTEGER NOT NULL DEFAULT 0,
    revised_at        INTEGER NOT NULL DEFAULT 0,
    claimed_revision  INTEGER NOT NULL DEFAULT 0, -- the latest that a worker has set out to learn
    settings          TEXT NOT NULL,
    outline           TEXT NOT NULL
) STRICT;
CREATE INDEX series_to_learn ON series (revised_at) WHERE claimed_revision < revision;

CREATE TABLE series_domains (
    series_id TEXT PRIMARY KEY REFERENCES series ON DELETE CASCADE,
    spec      TEXT NOT NULL,
    labels    TEXT
) STRICT;

-- A campaign's sample has the campaign's id, so it cannot be stored twice.
CREATE TABLE samples (
    series_id   TEXT NOT NULL REFERENCES series ON DELETE CASCADE,
    id          TEXT NOT NULL,
    batch       TEXT, -- keeps it out of sight until all that came with it is stored
    created_at  INTEGER NOT NULL,
    name        TEXT NOT NULL,
    readings    INTEGER NOT NULL,
    bytes       INTEGER NOT NULL,
    is_excluded INTEGER NOT NULL,
    figures     TEXT NOT NULL,
    PRIMARY KEY (series_id, id)
) STRICT;
CREATE INDEX samples_by_batch ON samples (batch) WHERE batch IS NOT NULL;

CREATE TABLE sample_tables (
    series_id TEXT NOT NULL,
    sample_id TEXT NOT NULL,
    record    TEXT NOT NULL,
    PRIMARY KEY (series_id, sample_id),
    FOREIGN KEY (series_id, sample_id) REFERENCES samples (series_id, id) ON DELETE CASCADE
) STRICT;

-- What was costly to compute from a series at some revision. Any of it can be made again.
CREATE TABLE derivations (
    series_id TEXT NOT NULL REFERENCES series ON DELETE CASCADE,
    topic     TEXT NOT NULL,
    revision  INTEGER NOT NULL,
    record    TEXT NOT NULL,
    PRIMARY KEY (series_id, topic)
) STRICT;

-- No foreign key, whose check would make a tell wait for a write to the series.
ALTER TABLE campaigns ADD COLUMN series_id TEXT;
-- 1 once a stop has been advised, whatever later readings say.
ALTER TABLE campaigns ADD COLUMN has_ended INTEGER NOT NULL DEFAULT 0;
-- The revisions of the readings and of the summary that its sample has.
ALTER TABLE campaigns ADD COLUMN sampled_revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN sampled_fit INTEGER NOT NULL DEFAULT 0;
CREATE INDEX campaigns_by_series ON campaigns (series_id, id) WHERE series_id IS NOT NULL;
CREATE INDEX campaigns_to_sample ON campaigns (series_id)
    WHERE series_id IS NOT NULL AND has_ended = 1
      AND (sampled_revision <> revision OR sampled_fit <> fitted_revision);

ALTER TABLE replies ADD COLUMN series_id TEXT REFERENCES series ON DELETE CASCADE;
CREATE INDEX replies_by_series ON replies (series_id) WHERE series_id IS NOT NULL;
