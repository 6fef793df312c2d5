/* When a HIT of boxes has enough answers, and what they come to. */
#pragma once
#include "annotator-server/storage/hits.h"

/* The quota of a HIT that starts now. */
int dc_merge_first_quota(DcDb *db);

/* For a HIT whose counted answers fill its quota. Stores their consensus and returns true; or, unless
 * `last` is set, may call dc_hit_raise_quota and return false. */
bool dc_merge_hit(DcDb *db, DcHit *hit, bool last);
