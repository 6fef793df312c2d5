#include "annotator-server/storage/scenes.h"

#include "annotator-server/storage/accounts.h"

gint64 dc_scene_named(DcDb *db, gint64 volunteer, const char *name)
{
    gint64 id = dc_db_int(db,
                          "SELECT id FROM scene WHERE name = ?2 AND volunteer_id IS nullif(?1, 0) "
                          "UNION ALL SELECT id FROM scene WHERE pseudonym = ?2 AND NOT ?1",
                          volunteer, name);
    if (id)
        return id;
    g_autofree char *pseudonym = dc_pseudonym_new("scene", volunteer ? NULL : name);
    return dc_db_insert(db,
                        "INSERT INTO scene (volunteer_id, name, pseudonym) VALUES (nullif(?1, 0), ?2, ?3)",
                        volunteer, name, pseudonym);
}

bool dc_scene_exists(DcDb *db, gint64 id)
{
    return dc_db_int(db, "SELECT 1 FROM scene WHERE id = ?1", id);
}

json_t *dc_scenes_json(DcDb *db, gint64 volunteer, gint64 after, int limit)
{
    return dc_db_array(
        db,
        "SELECT own.id, own.name, shown.pseudonym, own.volunteer_id AS volunteer, "
        "  (SELECT name FROM account WHERE id = own.volunteer_id) AS volunteer_name, "
        "  (SELECT household FROM image WHERE scene_id = own.id) AS household, "
        "  (SELECT count(*) FROM image WHERE scene_id = own.id) AS images "
        "FROM scene AS own JOIN scene AS shown ON shown.id = coalesce(own.merged_into, own.id) "
        "WHERE own.name IS NOT NULL AND (NOT ?1 OR own.volunteer_id = ?1) AND own.id > ?2 "
        "ORDER BY own.id LIMIT ?3",
        volunteer, after, limit);
}

char *dc_alias(DcDb *db, const char *kind, const char *name)
{
    char *known =
        name ? dc_db_text(db, "SELECT pseudonym FROM alias WHERE kind = ?1 AND name = ?2", kind, name) : NULL;
    if (known || !name)
        return known;
    char *pseudonym = dc_pseudonym_new(kind, name);
    dc_db_run(db, "INSERT INTO alias VALUES (?1, ?2, ?3)", kind, name, pseudonym);
    return pseudonym;
}

void dc_scenes_merge(DcDb *db, gint64 scene, gint64 into)
{
    static const char root_of[] = "SELECT coalesce(merged_into, id) FROM scene WHERE id = ?1";
    dc_db_run(db, "UPDATE scene SET merged_into = ?2 WHERE ?1 IN (id, merged_into) AND ?1 != ?2",
              dc_db_int(db, root_of, scene), dc_db_int(db, root_of, into));
}

/* A scene without a household gets one of its own. */
static char *household_of(DcDb *db, gint64 scene)
{
    g_autofree char *fresh = dc_pseudonym_new("home", NULL);
    dc_db_run(db, "UPDATE image SET household = ?2 WHERE scene_id = ?1 AND household IS NULL", scene, fresh);
    return dc_db_text(db, "SELECT household FROM image WHERE scene_id = ?1", scene);
}

void dc_households_merge(DcDb *db, gint64 scene, gint64 into)
{
    g_autofree char *old = household_of(db, scene), *kept = household_of(db, into);
    if (!old || !kept || strcmp(old, kept) == 0)
        return;
    dc_db_run(db, "UPDATE image SET household = ?2 WHERE household = ?1", old, kept);
    dc_db_run(db, "UPDATE alias SET pseudonym = ?2 WHERE kind = 'home' AND pseudonym = ?1", old, kept);
}
