#include "dataset-tools/detect/model.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(DcModel) model = dc_model_parse("model", (const char *)data, size, &error);
    g_assert_true(!model != !error);
    return 0;
}
