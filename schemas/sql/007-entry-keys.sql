-- A hash of the platform id and the link's secret, which is not stored. It outlives erasure, so that erasing
-- oneself is no way past a pause, or to a second vote or reward.
ALTER TABLE enrolment ADD COLUMN entry_key TEXT;
CREATE INDEX enrolment_by_entry_key ON enrolment (entry_key) WHERE entry_key IS NOT NULL;
