/* Running a protocol's trials, and showing the results as the table of Lai's figure 8. */
#pragma once
#include "dataset-tools/objects/recognize/protocol.h"
#include "lib/core/json.h"

typedef struct {
    unsigned classifiers, cues; /* a bit for each that is wanted */
    const char *const *groups;  /* for scoring at a coarser level: a name for each category; or NULL */
} DcStudyOptions;

/* The result follows "protocols" in schemas/recognition.schema.json. */
json_t *dc_study_run(DcProtocol protocol, const DcMeasured *sample, const GArray *trials,
                     const DcStudyOptions *options);

/* `results` is the whole document of that schema. */
void dc_study_print(const json_t *results);
bool dc_study_save_report(const json_t *results, const char *title, const char *path, GError **error);
