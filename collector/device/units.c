#include "collector/device/units.h"

#include "lib/core/hash.h"

#include <string.h>

static const char UNKNOWN[] = "unknown";

void dc_unit_name(const DcCalibration *own, char name[DC_UNIT_NAME_SIZE])
{
    const DcFactory *factory = &own->factory;
    g_autofree char *identity =
        g_strdup_printf("%d %d %d %d %d %d", factory->column.start, factory->column.x, factory->column.y,
                        factory->row.start, factory->row.x, factory->row.y);
    char hash[DC_SHA256_HEX_SIZE];
    dc_sha256(identity, strlen(identity), hash);
    g_strlcpy(name, dc_calibration_origin(own) == DC_ORIGIN_FACTORY ? hash : UNKNOWN, DC_UNIT_NAME_SIZE);
}

static char *unit_path(const char *spool, const char *unit)
{
    return g_strdup_printf("%s/calibrations/%s.json", spool, unit ? unit : "next");
}

static bool merge_file(const char *path, DcCalibration *calibration, GError **error)
{
    DcCalibration kept;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    if (!dc_calibration_load(path, &kept, error))
        return false;
    dc_calibration_merge(calibration, &kept);
    return true;
}

bool dc_unit_store(const char *spool, const char *unit, const DcCalibration *calibration, GError **error)
{
    g_autofree char *path = unit_path(spool, unit);
    DcCalibration kept = dc_calibration_nominal();
    if (!merge_file(path, &kept, error))
        return false;
    dc_calibration_merge(&kept, calibration);
    return dc_calibration_check_kinect(&kept, error) &&
           dc_calibration_save(&kept, path, DC_WRITE_DURABLE, error);
}

bool dc_unit_recall(const char *spool, const char *unit, DcCalibration *calibration, GError **error)
{
    g_autofree char *path = unit_path(spool, unit);
    g_autofree char *next_path = unit_path(spool, NULL);
    DcCalibration next;
    if (g_file_test(next_path, G_FILE_TEST_EXISTS) &&
        !(dc_calibration_load(next_path, &next, error) && dc_unit_store(spool, unit, &next, error) &&
          dc_path_remove(next_path, error)))
        return false;
    return merge_file(path, calibration, error);
}

bool dc_unit_forget(const char *spool, const char *unit, GError **error)
{
    g_autofree char *path = unit ? unit_path(spool, unit) : g_build_filename(spool, "calibrations", NULL);
    return dc_path_remove(path, error);
}
