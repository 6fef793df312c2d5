-- The HITs that were started under "stop when sure", and the most workers that each may get.
CREATE TABLE hit_cap (
    hit_id INTEGER PRIMARY KEY REFERENCES hit ON DELETE CASCADE,
    workers INTEGER NOT NULL
) STRICT;

-- Whether some stored boxes may be the learned method's, and so must be merged again under the rule.
CREATE TABLE consensus_state (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    has_learned_boxes INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO consensus_state (id) VALUES (1);
