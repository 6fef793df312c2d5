/* The rule of Janoch, "The Berkeley 3D Object Dataset", 3.1: a box is valid if another worker drew a
 * similar one, and of similar boxes the most central is kept unchanged. */
#include "consensus/methods.h"

/* The member that overlaps the others most; then the larger, then the earlier. */
static int most_central(const DcGroups *groups, int group)
{
    int best = groups->members[groups->start[group]];
    for (int i = groups->start[group] + 1; i < groups->start[group + 1]; i++) {
        int vote = groups->members[i];
        if (groups->overlaps[vote] > groups->overlaps[best] ||
            (groups->overlaps[vote] == groups->overlaps[best] &&
             dc_exact_area(groups->exact[vote]) > dc_exact_area(groups->exact[best])))
            best = vote;
    }
    return best;
}

void dc_agreement_judge(const DcCrowdHit *hit, const DcGroups *groups, DcMergedBox *boxes)
{
    for (int g = 0; g < groups->count; g++) {
        int support = groups->start[g + 1] - groups->start[g];
        const DcCrowdVote *vote = &hit->votes[most_central(groups, g)];
        boxes[g] = (DcMergedBox){
            .box = vote->box,
            .class_id = vote->class_id,
            .support = support,
            .confidence = (double)support / groups->seats,
            .verdict = support > 1 ? DC_VERDICT_AGREED : DC_VERDICT_ALONE,
        };
    }
}
