-- An image's disagreement is the mean over the boxes drawn in it. The highest of its HITs would let one stray
-- box in an otherwise empty class set make it 1.
CREATE VIEW drawn_box AS
SELECT hit.image_id, hit.disagreement
FROM hit CROSS JOIN task ON task.hit_id = hit.id CROSS JOIN vote ON vote.task_id = task.id
WHERE task.state = 'counted' AND (hit.state = 'done' OR hit.disagreement > 0);

UPDATE image SET disagreement = (SELECT coalesce(avg(disagreement), 0) FROM drawn_box WHERE image_id = image.id)
WHERE disagreement > 0;

CREATE INDEX removal_of_pictures ON removal (at) WHERE kind IN ('withdrawn', 'blacked_out');
