#include "annotator-server/rules/merge.h"

#include "annotator-server/storage/boxes.h"
#include "annotator-server/storage/settings.h"
#include "annotator-server/storage/tasks.h"

int dc_merge_first_quota(DcDb *db)
{
    return (int)dc_setting_int(db, "workers_per_hit");
}

bool dc_merge_hit(DcDb *db, DcHit *hit, bool last G_GNUC_UNUSED)
{
    g_autoptr(GArray) votes = dc_hit_votes(db, hit->id);
    DcCrowdHit answers = {.votes = (const DcCrowdVote *)votes->data, .count = votes->len};
    g_autoptr(DcMerged) merged = dc_consensus_merge(&answers, NULL);
    dc_boxes_set_consensus(db, hit, merged);
    return true;
}
