#include "lib/camera/import.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    DcCalibration calibration = dc_calibration_nominal();
    g_autoptr(GError) error = NULL;
    g_autofree char *text = g_strndup((const char *)data, size);
    bool read =
        dc_calibration_import_text("rgb", size ? text : "", size, DC_LENS_BY_NAME, &calibration, &error);
    g_assert_true(read == !error);
    return 0;
}
