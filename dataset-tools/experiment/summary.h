/* An experiment's results, brought together. */
#pragma once
#include "dataset-tools/experiment/cell.h"
#include "lib/core/json.h"

typedef struct {
    double mean, deviation; /* over splits; NAN without any, and the deviation NAN with one */
} DcSpread;

enum { DC_ALL_CLASSES = -1 };

/* For one class of the plan, or the mean over those that have a figure. */
DcSpread dc_results_ap(const DcResults *results, int variant, int class_place, DcSizeMode mode);
DcSpread dc_results_rejected(const DcResults *results, int variant, int class_place, DcSizeMode mode);

/* A sentence for each reason why a finished cell has no AP. */
GPtrArray *dc_results_gaps(const DcResults *results);

/* See schemas/experiment-summary.schema.json. */
json_t *dc_results_json(const DcResults *results);
void dc_results_print(const DcResults *results);

/* FOLDER/results.csv, with a row for each finished cell. */
bool dc_results_save_table(const DcResults *results, GError **error);
/* FOLDER/report.html */
bool dc_results_save_report(const DcResults *results, GError **error);
