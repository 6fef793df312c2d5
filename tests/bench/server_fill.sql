-- Fills a new project with @hits images of one HIT each, without pictures. The first fifth are finished,
-- with five answers of three boxes each from 200 earlier workers.
PRAGMA synchronous = OFF;
PRAGMA cache_size = -200000;
BEGIN;
INSERT INTO account (id, role, name, pseudonym, created_at, answers)
SELECT 1000 + value, iif(value < 200, 'worker', 'volunteer'), 'earlier ' || value, 'p' || value, 0,
       iif(value < 200, @hits / 200, 0)
FROM generate_series(0, 299);
INSERT INTO scene (id, volunteer_id, name, pseudonym)
SELECT value + 1, 1200 + value % 100, 'room ' || value, 's' || value FROM generate_series(0, @hits / 50);
INSERT INTO image (id, name, state, volunteer_id, scene_id, width, height, disagreement, created_at)
SELECT value, format('img-%08d', value), 'accepted', 1200 + value / 50 % 100, value / 50 + 1, 640, 480,
       iif(value <= @hits / 5, abs(random() % 1000) / 1000.0, 0), 0
FROM generate_series(1, @hits);
INSERT INTO hit (id, image_id, set_id, slots, state, turn, quota, counted)
SELECT value, value, 1, 255, 'done', value, 5, 5 FROM generate_series(1, @hits / 5);
INSERT INTO hit (id, image_id, set_id, slots) SELECT value, value, 1, 255 FROM generate_series(@hits / 5 + 1, @hits);
UPDATE project SET last_turn = @hits / 5;
INSERT INTO task (id, hit_id, worker_id, voter_id, purpose, state, claimed_at, answered_at, work_ms)
SELECT value + 1, value / 5 + 1, 1000 + value % 200, 1000 + value % 200, 'work', 'counted', 1, 2, 9000
FROM generate_series(0, @hits - 1);
INSERT INTO vote
SELECT value / 3 + 1, value % 3, 1 + value % 3, 200 * (value % 3) + value % 7, 100, 200 * (value % 3) + 150, 300 + value % 11
FROM generate_series(0, 3 * @hits - 1);
INSERT INTO box (image_id, class_id, n, x_min, y_min, x_max, y_max, support, score)
SELECT value / 3 + 1, 1 + value % 3, 0, 200 * (value % 3), 100, 200 * (value % 3) + 150, 300, 5, 1
FROM generate_series(0, 3 * (@hits / 5) - 1);
COMMIT;
