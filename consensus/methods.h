/* Internal: the two ways to turn groups into boxes. Each writes one box for each group, in their order. */
#pragma once
#include "consensus/groups.h"

void dc_agreement_judge(const DcCrowdHit *hit, const DcGroups *groups, DcMergedBox *boxes);

/* Returns the HIT's doubt. */
double dc_learned_judge(const DcCrowdHit *hit, const DcGroups *groups, const DcCrowdModel *model,
                        DcMergedBox *boxes);
