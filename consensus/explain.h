/* Why a box was kept or dropped, and how well workers, classes and images agree with the result. */
#pragma once
#include "consensus/model.h"
#include "lib/core/json.h"

/* How the caller's ids appear in JSON; each function returns a new reference. */
typedef struct {
    json_t *(*worker)(int worker, const void *data);
    json_t *(*class)(int class_id, const void *data);
    const void *data;
} DcCrowdNames;

/* One object for each box of `merged`, kept or not: its class, corners, "kept" and "confidence", the
 * workers who are its "supporters" and who are "absent", and the "reason" as a sentence. */
json_t *dc_explain_boxes(const DcCrowdHit *hit, const DcMerged *merged, const DcCrowdModel *model,
                         DcCrowdNames names);

/* Answers set against the consensus. A box is matched if its group was kept, with its class, and it
 * overlaps the result by at least 0.5. */
typedef struct {
    size_t answers;
    size_t drawn, expected, matched; /* expected: kept boxes, once for each answer */
    double overlaps;                 /* the sum over the matched boxes */
} DcAgreement;

void dc_agreement_add(DcAgreement *total, DcAgreement part);
/* The F1 of the answers; 1 if there was nothing to draw and nothing was drawn. */
double dc_agreement_score(DcAgreement agreement);
DcAgreement dc_agreement_of_worker(const DcCrowdHit *hit, const DcMerged *merged, int worker);

/* Agreement summed by worker, class and image, for HITs added one at a time. */
typedef struct DcAgreementTable DcAgreementTable;
DcAgreementTable *dc_agreement_table_new(void);
void dc_agreement_table_free(DcAgreementTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcAgreementTable, dc_agreement_table_free)

/* A HIT with one worker is passed over: there is nobody to agree with. */
void dc_agreement_table_add(DcAgreementTable *table, int image, const DcCrowdHit *hit,
                            const DcMerged *merged);

/* {"overall", "workers", "classes", "images"}, each list with the worst first and cut to `limit` rows. An
 * image is given by its number. With a model, workers also get their traits. */
json_t *dc_agreement_table_json(const DcAgreementTable *table, const DcCrowdModel *model, DcCrowdNames names,
                                size_t limit);

/* A real with four decimals at most. */
json_t *dc_json_rounded(double value);
