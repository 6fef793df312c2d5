#include "consensus/compare.h"

#include "lib/core/random.h"

enum { FOLDS = 4, RESAMPLES = 200 };

DcGoldScore dc_gold_score(const DcCrowdHit *hit, const DcCrowdModel *model)
{
    g_autoptr(DcMerged) merged = dc_consensus_merge(hit, model);
    return (DcGoldScore){dc_crowd_match_merged(merged, hit, 0.5, NULL),
                         dc_crowd_match_merged(merged, hit, 0.75, NULL)};
}

void dc_gold_score_add(DcGoldScore *total, DcGoldScore part)
{
    dc_crowd_score_add(&total->loose, part.loose);
    dc_crowd_score_add(&total->strict, part.strict);
}

typedef struct {
    DcCrowdHit *hits; /* a copy, whose gold can be hidden */
    size_t count;
    size_t *gold_hits;
    size_t gold_count;
} Trial;

/* Scores every `folds`th gold HIT from `fold` on, with a model that saw only the others' gold. */
static void score_fold(Trial *trial, size_t fold, size_t folds, DcGoldScore *scores)
{
    for (size_t g = 0; g < trial->gold_count; g++)
        trial->hits[trial->gold_hits[g]].has_gold = g % folds != fold;
    g_autoptr(DcCrowdModel) model = dc_crowd_model_fit(trial->hits, trial->count);
    for (size_t g = fold; g < trial->gold_count; g += folds)
        scores[g] = dc_gold_score(&trial->hits[trial->gold_hits[g]], model);
}

/* Twice the standard error of the gain in F1 over the rule, by resampling the HITs. */
static void gain_margins(const DcGoldScore *scores, const DcGoldScore *rule, size_t count, double margins[2])
{
    DcRandom random = {1};
    double sums[2] = {0}, squares[2] = {0};
    for (int r = 0; r < RESAMPLES; r++) {
        DcGoldScore ours = {0}, theirs = {0};
        for (size_t i = 0; i < count; i++) {
            size_t pick = dc_random_below(&random, count);
            dc_gold_score_add(&ours, scores[pick]);
            dc_gold_score_add(&theirs, rule[pick]);
        }
        double gains[] = {dc_crowd_f1(ours.loose) - dc_crowd_f1(theirs.loose),
                          dc_crowd_f1(ours.strict) - dc_crowd_f1(theirs.strict)};
        for (int i = 0; i < 2; i++) {
            sums[i] += gains[i] / RESAMPLES;
            squares[i] += gains[i] * gains[i] / RESAMPLES;
        }
    }
    for (int i = 0; i < 2; i++)
        margins[i] = 2 * sqrt(MAX(0, squares[i] - sums[i] * sums[i]));
}

static json_t *score_json(DcCrowdScore score, DcCrowdScore rule, double margin)
{
    double matched = (double)score.matched;
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "f1", dc_json_rounded(dc_crowd_f1(score)), "precision",
                     dc_json_rounded(score.drawn ? matched / (double)score.drawn : 1), "recall",
                     dc_json_rounded(score.gold ? matched / (double)score.gold : 1), "gain",
                     dc_json_rounded(dc_crowd_f1(score) - dc_crowd_f1(rule)), "margin",
                     dc_json_rounded(margin));
}

static json_t *method_json(const char *name, const DcGoldScore *scores, const DcGoldScore *rule, size_t count)
{
    DcGoldScore ours = {0}, theirs = {0};
    for (size_t g = 0; g < count; g++) {
        dc_gold_score_add(&ours, scores[g]);
        dc_gold_score_add(&theirs, rule[g]);
    }
    double margins[2];
    gain_margins(scores, rule, count, margins);
    return json_pack("{s:s, s:o, s:o}", "method", name, "iou_50",
                     score_json(ours.loose, theirs.loose, margins[0]), "iou_75",
                     score_json(ours.strict, theirs.strict, margins[1]));
}

json_t *dc_compare_methods(const DcCrowdHit *hits, size_t count)
{
    g_autofree DcCrowdHit *copy = g_memdup2(hits, count * sizeof *hits);
    g_autofree size_t *gold_hits = g_new(size_t, count);
    Trial trial = {copy, count, gold_hits, 0};
    size_t gold_boxes = 0;
    for (size_t h = 0; h < count; h++) {
        if (hits[h].has_gold) {
            gold_hits[trial.gold_count++] = h;
            gold_boxes += hits[h].gold_count;
        }
    }

    json_t *methods = json_array();
    if (trial.gold_count > 0) {
        g_autofree DcGoldScore *rule = g_new(DcGoldScore, trial.gold_count);
        g_autofree DcGoldScore *learned = g_new0(DcGoldScore, trial.gold_count);
        for (size_t g = 0; g < trial.gold_count; g++)
            rule[g] = dc_gold_score(&hits[gold_hits[g]], NULL);
        json_array_append_new(methods, method_json("agreement", rule, rule, trial.gold_count));
        score_fold(&trial, 0, 1, learned);
        json_array_append_new(methods, method_json("learned", learned, rule, trial.gold_count));
        for (size_t fold = 0; fold < MIN(FOLDS, trial.gold_count); fold++)
            score_fold(&trial, fold, FOLDS, learned);
        json_array_append_new(methods, method_json("learned_with_gold", learned, rule, trial.gold_count));
    }
    return json_pack("{s:I, s:I, s:o}", "gold_hits", (json_int_t)trial.gold_count, "gold_boxes",
                     (json_int_t)gold_boxes, "methods", methods);
}
