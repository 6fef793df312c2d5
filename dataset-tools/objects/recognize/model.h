/* A trained recognizer. Its file is one line of JSON (schemas/recognizer.schema.json), followed by the
 * matrices that the line lists, row by row, as little-endian 32-bit floats. */
#pragma once
#include "dataset-tools/objects/recognize/examples.h"
#include "dataset-tools/objects/recognize/protocol.h"
#include "lib/core/json.h"

typedef struct {
    json_t *labels; /* a name for each class */
    DcEncoder encoder;
    DcClassifier classifier;
    float example_weights[DC_BLOCK_COUNT];
    DcMatrix *examples; /* NULL in a file of version 1 */
} DcRecognizer;

/* Learns from all the views. */
DcRecognizer *dc_recognizer_train(const DcMeasured *sample, bool instances, DcClassifierKind kind,
                                  DcCues cues, GError **error);
void dc_recognizer_free(DcRecognizer *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcRecognizer, dc_recognizer_free)

/* The file's first line. */
json_t *dc_recognizer_describe(const DcRecognizer *model);
bool dc_recognizer_save(const DcRecognizer *model, const char *path, GError **error);
DcRecognizer *dc_recognizer_parse(const char *path, const char *data, size_t size, GError **error);
DcRecognizer *dc_recognizer_load(const char *path, GError **error);

/* Appends to `answers` an entry for each view, as "views" in schemas/recognition.schema.json. */
void dc_recognizer_label(const DcRecognizer *model, const DcMeasured *sample, json_t *answers);
