#include "collector/cli/common.h"
#include "lib/camera/import.h"

static char *output;
static gboolean resets;

static bool run(const DcCall *call, GError **error)
{
    if (resets == (call->count > 0) || (resets && output))
        return dc_fail(error, DC_ERROR_USAGE, "give either calibration files or --factory");
    DcCalibration calibration = dc_calibration_nominal();
    if (!dc_calibration_import((const char *const *)call->operands, &calibration, error))
        return false;
    for (int i = 0; output && i < call->count; i++)
        if (!dc_path_check_apart(output, call->operands[i], error))
            return false;
    g_autoptr(DcSpool) spool = output ? NULL : dc_spool_open(dc_spool_option, error);
    bool ok = output   ? dc_calibration_save(&calibration, output, DC_WRITE_DEFAULT, error)
              : resets ? spool && dc_unit_forget(spool->path, NULL, error)
                       : spool && dc_unit_store(spool->path, NULL, &calibration, error);
    if (!ok)
        return false;
    g_autofree char *doubt = dc_calibration_doubt(&calibration),
                    *description = dc_calibration_describe(&calibration);
    g_autoptr(json_t) json = dc_calibration_to_json(&calibration);
    if (doubt)
        dc_note("For a Kinect this may be a poor calibration: %s.", doubt);
    if (call->json)
        dc_json_print(json);
    else if (resets)
        printf("Each Kinect will use its factory calibration again.\n");
    else if (output)
        dc_note("%s: %s", output, description);
    else
        printf("Read: %s. It is for the next Kinect that you open, and stays with that one.\n"
               "Where it is nominal, the Kinect's factory values are used.\n",
               description);
    return true;
}

static const DcCommand command = {
    .name = "use-calibration",
    .rank = 85,
    .usage = "FILE... | --factory",
    .summary = "Use calibration files from RGBDemo, ROS, OpenCV or fakenect",
    .details = "Optional: a Kinect's factory calibration needs no step. A file for one lens says by\n"
               "its name which it is (color or rgb, depth or ir); otherwise write color=FILE or\n"
               "depth=FILE.",
    .examples = "depthcrowd-collect use-calibration kinect_calibration.yml\n"
                "depthcrowd-collect use-calibration rgb_A0036.yaml depth_A0036.yaml -o kinect.json",
    .max_operands = DC_ANY_NUMBER,
    .options =
        (const GOptionEntry[]){
            {"factory", 0, 0, G_OPTION_ARG_NONE, &resets, "Forget all imported and fitted calibrations",
             NULL},
            {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Only convert them to one file of ours",
             "FILE"},
            DC_SPOOL_OPTION,
            {0},
        },
    .has_json = true,
    .run = run,
};
DC_COMMAND(command)
