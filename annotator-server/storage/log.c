#include "annotator-server/storage/log.h"

void dc_log_add(DcDb *db, gint64 account, const char *action, json_t *detail)
{
    g_autofree char *text = dc_json_text(detail);
    json_decref(detail);
    dc_db_run(db, "INSERT INTO log (at, account_id, action, detail) VALUES (?1, nullif(?2, 0), ?3, json(?4))",
              dc_db_now(db), account, action, text);
}

json_t *dc_log_json(DcDb *db, gint64 before, int limit)
{
    return dc_db_array(db,
                       "SELECT log.id, at, coalesce(name, pseudonym) AS by, action, detail AS `detail{}` "
                       "FROM log LEFT JOIN account ON account.id = account_id "
                       "WHERE log.id < ?1 ORDER BY log.id DESC LIMIT ?2",
                       before ? before : G_MAXINT64, limit);
}
