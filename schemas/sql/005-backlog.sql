-- Changes to so many rows that the writer makes them in steps; see storage/backlog.h.
CREATE TABLE backlog (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    account_id INTEGER NOT NULL REFERENCES account,
    position INTEGER NOT NULL, -- the rows up to this id are done
    UNIQUE (kind, account_id)
) STRICT;

-- Money that the budget keeps for a while after a lease has ended, since its answer may still come.
CREATE TABLE late_pay (
    task_id INTEGER PRIMARY KEY REFERENCES task,
    cents INTEGER NOT NULL, -- with fees
    until INTEGER NOT NULL
) STRICT;

-- One for all spellings of a name. The server gives it to older scenes when it starts.
ALTER TABLE scene ADD COLUMN name_key TEXT;
CREATE INDEX scene_by_key ON scene (name_key, volunteer_id);
CREATE INDEX scene_merged ON scene (merged_into) WHERE merged_into IS NOT NULL;
CREATE TRIGGER scene_forgotten AFTER UPDATE OF name ON scene WHEN new.name IS NULL
BEGIN UPDATE scene SET name_key = NULL WHERE id = new.id; END;

CREATE INDEX image_by_household ON image (household) WHERE household IS NOT NULL;
