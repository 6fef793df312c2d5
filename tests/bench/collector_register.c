/* usage: collector_register RAW.png CALIBRATION...    Prints the CPU milliseconds that one frame takes. */
#include "lib/camera/import.h"
#include "lib/camera/registration.h"
#include "lib/image/codec.h"

#include <time.h>

int main(int argc, char **argv)
{
    enum { FRAMES = 200 };
    g_autoptr(GError) error = NULL;
    DcCalibration calibration = dc_calibration_nominal();
    g_autoptr(DcDepth) raw = dc_depth_load(argv[1], &error);
    if (!raw || !dc_calibration_import((const char *const *)argv + 2, &calibration, &error))
        g_error("%s", error->message);
    g_autoptr(DcRegistration) registration = dc_registration_new(&calibration);
    clock_t start = clock();
    for (int i = 0; i < FRAMES; i++)
        dc_depth_free(dc_registration_apply(registration, raw, NULL));
    printf("%f\n", 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC / FRAMES);
    return 0;
}
