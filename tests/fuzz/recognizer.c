/* A recognizer's file. One that is accepted must be safe to use. Seeds leave out the encoder's 1.6 MB of
 * matrices, which are put in as zeros after the first line. */
#include "dataset-tools/objects/recognize/model.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t zeros = sizeof(float) * ((DC_SPIN_COMPONENTS + DC_SIFT_COMPONENTS) * DC_MATCH_LENGTH +
                                    DC_TEXTURE_FILTERS * DC_TEXTONS + 2 * dc_block_start(DC_BLOCK_COUNT));
    const uint8_t *end = memchr(data, '\n', size);
    size_t header = end ? (size_t)(end + 1 - data) : size;
    g_autofree char *file = g_malloc0(size + zeros);
    memcpy(file, data, header);
    memcpy(file + header + zeros, data + header, size - header);
    g_autoptr(GError) error = NULL;
    g_autoptr(DcRecognizer) model = dc_recognizer_parse("model", file, end ? size + zeros : size, &error);
    g_assert_true(!model != !error);
    g_autoptr(DcMatrix) features = dc_matrix_new(1, dc_block_start(DC_BLOCK_COUNT));
    if (model)
        dc_matrix_free(dc_classifier_score(&model->classifier, features));
    if (model && model->examples)
        dc_examples_include(model->examples, model->example_weights, features, 0, 0);
    return 0;
}
