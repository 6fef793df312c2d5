#include "collector/import/import.h"

#include "collector/cli/common.h"
#include "lib/camera/import.h"

static char *scene, *intrinsics;
static double depth_scale;
static int every = 1;
static gboolean is_unregistered;

static bool read_options(DcImportOptions *options, DcCalibration *calibration, GError **error)
{
    double k[4] = {0};
    *calibration = dc_calibration_nominal();
    if (intrinsics && !dc_cli_numbers("FX,FY,CX,CY in pixels", intrinsics, k, 4, error))
        return false;
    if (!(depth_scale >= 0) || every < 1 || (intrinsics && !(k[0] >= 1 && k[1] >= 1)))
        return dc_fail(error, DC_ERROR_USAGE, "--depth-scale, --every and focal lengths must be positive");
    if (is_unregistered && !dc_calibration_option)
        return dc_fail(error, DC_ERROR_USAGE, "--unregistered needs --calibration FILE");
    *options = (DcImportOptions){scene,
                                 depth_scale,
                                 every,
                                 {k[0], k[1], k[2], k[3]},
                                 dc_calibration_option ? calibration : NULL,
                                 is_unregistered};
    return !dc_calibration_option ||
           dc_calibration_import((const char *const *)dc_calibration_option, calibration, error);
}

static bool run(const DcCall *call, GError **error)
{
    DcImportOptions options;
    DcCalibration calibration;
    g_autoptr(DcSpool) spool =
        read_options(&options, &calibration, error) ? dc_spool_open(dc_spool_option, error) : NULL;
    g_autoptr(json_t) result =
        spool ? dc_import(spool, (const char *const *)call->operands, &options, error) : NULL;
    int imported, already_there, without_intrinsics;
    if (json_unpack(result, "{si si si}", "imported", &imported, "already_there", &already_there,
                    "without_intrinsics", &without_intrinsics) != 0)
        return false;
    if (without_intrinsics > 0)
        dc_note("The camera's focal length is unknown, so sizes cannot be measured in these pictures; if you "
                "have it, delete them and import with --intrinsics.");
    if (imported > 0)
        dc_note(
            "Things in these pictures are typically %.1f m away. If they were not, --depth-scale is wrong: "
            "delete the shots and import again.",
            json_number_value(json_object_get(result, "typical_mm")) / 1000);
    if (call->json)
        dc_json_print(result);
    else
        printf("%d imported, %d there already; nothing is sent until you approve it. Next: "
               "depthcrowd-collect review\n",
               imported, already_there);
    return true;
}

static const DcCommand command = {
    .name = "import",
    .rank = 65,
    .usage = "FOLDER... --scene NAME --depth-scale UNITS",
    .summary = "Add colour and depth pictures from another camera or tool",
    .details = "Reads TUM, B3DO, RealSense and phone exports, dataset folders, and any PNG or JPEG\n"
               "pictures with 16-bit PNG depth that share a number or a timestamp in their names.\n"
               "Pictures are turned upright and lose their EXIF data. They then wait for review.",
    .examples = "depthcrowd-collect import scan --scene study --depth-scale 1\n"
                "depthcrowd-collect import rgb depth --scene lab --depth-scale 5 --every 30",
    .min_operands = 1,
    .max_operands = DC_ANY_NUMBER,
    .options =
        (const GOptionEntry[]){
            {"scene", 0, 0, G_OPTION_ARG_STRING, &scene, "The room's name, which is never published", "NAME"},
            {"depth-scale", 0, 0, G_OPTION_ARG_DOUBLE, &depth_scale,
             "Stored units per millimetre: 1 for RealSense and phones, 5 for TUM", "UNITS"},
            {"every", 0, 0, G_OPTION_ARG_INT, &every, "Take one pair in N, as from a video", "N"},
            {"intrinsics", 0, 0, G_OPTION_ARG_STRING, &intrinsics, "Of the colour pictures as stored",
             "FX,FY,CX,CY"},
            {"unregistered", 0, 0, G_OPTION_ARG_NONE, &is_unregistered, "Depth is not aligned to colour yet",
             NULL},
            DC_CALIBRATION_OPTION,
            DC_SPOOL_OPTION,
            {0},
        },
    .has_json = true,
    .has_threads = true,
    .run = run,
};
DC_COMMAND(command)
