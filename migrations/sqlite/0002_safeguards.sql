-- Drawn afresh for each revision, so that it differs from one of the same number before a restore.
ALTER TABLE campaigns ADD COLUMN stamp INTEGER NOT NULL DEFAULT 0;
-- How many claims in a row have not been ended by their worker.
ALTER TABLE campaigns ADD COLUMN unfinished_fits INTEGER NOT NULL DEFAULT 0;

-- Null for a reply that lasts as long as its campaign.
ALTER TABLE replies ADD COLUMN expires_at INTEGER;
UPDATE replies SET expires_at = created_at + 86400000 WHERE campaign_id IS NULL;
CREATE INDEX replies_that_expire ON replies (expires_at) WHERE expires_at IS NOT NULL;
