-- Tasks are found by worker within each run of 1,024 ids. With the worker first, each claim would write a
-- page of its own; this way a commit's claims share one or two. Queries use the view.
DROP INDEX task_by_worker;
CREATE INDEX task_by_run ON task (id >> 10, worker_id);
CREATE VIEW worker_task AS
WITH RECURSIVE run (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM run WHERE n < (SELECT max(id) FROM task) >> 10)
SELECT task.* FROM run CROSS JOIN task INDEXED BY task_by_run ON task.id >> 10 = run.n;

-- Counts kept by triggers: each volunteer's images but the withdrawn, and the images that workers may see.
DROP INDEX image_withdrawn;
ALTER TABLE account ADD COLUMN image_count INTEGER NOT NULL DEFAULT 0;
ALTER TABLE project ADD COLUMN crowd_images INTEGER NOT NULL DEFAULT 0;
UPDATE account SET image_count = (SELECT count(*) FROM image WHERE volunteer_id = account.id AND state != 'withdrawn');
UPDATE project SET crowd_images = (SELECT count(*) FROM image WHERE state = 'accepted' AND for_crowd);
CREATE TRIGGER image_added AFTER INSERT ON image BEGIN
    UPDATE account SET image_count = image_count + 1 WHERE id = new.volunteer_id AND new.state != 'withdrawn';
    UPDATE project SET crowd_images = crowd_images + 1 WHERE new.state = 'accepted' AND new.for_crowd;
END;
CREATE TRIGGER image_changed AFTER UPDATE OF state, for_crowd, volunteer_id ON image BEGIN
    UPDATE account SET image_count = image_count - 1 WHERE id = old.volunteer_id AND old.state != 'withdrawn';
    UPDATE account SET image_count = image_count + 1 WHERE id = new.volunteer_id AND new.state != 'withdrawn';
    UPDATE project SET crowd_images = crowd_images + (new.state = 'accepted' AND new.for_crowd)
                                                   - (old.state = 'accepted' AND old.for_crowd);
END;

-- With row ids, so that SQLite tells the writer's cache of each token that is revoked.
ALTER TABLE token RENAME TO old_token;
CREATE TABLE token (sha256 TEXT PRIMARY KEY, account_id INTEGER NOT NULL REFERENCES account) STRICT;
INSERT INTO token SELECT sha256, account_id FROM old_token;
DROP TABLE old_token;
CREATE INDEX token_by_account ON token (account_id);
