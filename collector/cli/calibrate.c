#include "collector/calibrate/fit.h"
#include "collector/cli/common.h"
#include "collector/waiting.h"

static struct {
    char *board, *output, *print;
    double square_mm;
    int views;
} options = {.board = "8x6", .views = 20};

/* Nine by seven of these fit on A4 and on Letter. */
static const double printed_square_mm = 25;

static bool parse_board(DcBoard *board, GError **error)
{
    g_auto(GStrv) sides = g_regex_split_simple("\\s*(?:[xX*,]|×)\\s*", options.board, G_REGEX_RAW, 0);
    guint64 columns = 0, rows = 0;
    if (g_strv_length(sides) != 2 ||
        !g_ascii_string_to_unsigned(sides[0], 10, DC_BOARD_MIN_CORNERS, DC_BOARD_MAX_CORNERS, &columns,
                                    NULL) ||
        !g_ascii_string_to_unsigned(sides[1], 10, DC_BOARD_MIN_CORNERS, DC_BOARD_MAX_CORNERS, &rows, NULL))
        return dc_fail(error, DC_ERROR_USAGE, "--board counts inner corners, %d to %d each way, as in 8x6",
                       DC_BOARD_MIN_CORNERS, DC_BOARD_MAX_CORNERS);
    double square = options.print && options.square_mm == 0 ? printed_square_mm : options.square_mm;
    if (!(square >= 5 && square <= 500))
        return dc_fail(
            error, DC_ERROR_USAGE,
            "--square MM is needed: the side of one square, measured with a ruler, 5 to 500 millimetres");
    *board = (DcBoard){(int)columns, (int)rows, square / 1000};
    return true;
}

static void print_fit(const DcFit *fit, const DcViews *views, bool as_json)
{
    const DcCalibration *result = &fit->calibration;
    const double *t = result->pose.translation;
    DcIntrinsics k = result->color.intrinsics;
    double baseline = fit->depth_problem ? NAN : 1000 * dc_vec3_length((DcVec3){t[0], t[1], t[2]});
    if (as_json) {
        g_autoptr(json_t) json = json_pack(
            "{si si sf sf sf sf sf si so so so}", "pictures", views->images, "views", fit->views, "fx", k.fx,
            "fy", k.fy, "cx", k.cx, "cy", k.cy, "rms_px", result->color.rms_px, "depth_views",
            fit->depth_views, "rms_raw", dc_json_number(fit->depth_problem ? NAN : fit->rms_raw),
            "baseline_mm", dc_json_number(baseline), "calibration", dc_calibration_to_json(result));
        dc_json_print(json);
        return;
    }
    printf("Colour: %d views, focal length %.1f, %.1f, centre %.1f, %.1f; corners fit to %.3f px\n",
           fit->views, k.fx, k.fy, k.cx, k.cy, result->color.rms_px);
    k = result->depth.intrinsics;
    if (!fit->depth_problem)
        printf("Depth:  %d views, focal length %.1f, %.1f, centre %.1f, %.1f; planes fit to %.2f raw units\n"
               "The cameras are %.1f mm apart.\n",
               fit->depth_views, k.fx, k.fy, k.cx, k.cy, fit->rms_raw, baseline);
}

static bool fit_and_save(const DcViews *views, DcFit *fit, bool as_json, GError **error)
{
    if (!dc_calibration_fit(views, fit, error) ||
        (options.output && !dc_calibration_save(&fit->calibration, options.output, DC_WRITE_DEFAULT, error)))
        return false;
    print_fit(fit, views, as_json);
    if (fit->depth_problem)
        dc_note("Only the colour lens was fitted: %s.", fit->depth_problem);
    return true;
}

static bool calibrate_live(DcViews *views, bool as_json, GError **error)
{
    g_autoptr(DcSpool) spool = dc_spool_open(dc_spool_option, error);
    DcCalibration unused;
    DcSourceOptions how;
    if (!spool || !dc_cli_source_options(spool, &unused, &how, error))
        return false;
    how.queue = 1;
    dc_interrupt_catch();
    g_autoptr(DcSource) source = dc_source_start(&how, error);
    if (!source || !dc_views_watch(views, source, options.views, error))
        return false;
    DcSourceStatus status = dc_source_status(source);
    g_clear_pointer(&source, dc_source_free);
    DcFit fit;
    if (!fit_and_save(views, &fit, as_json, error) ||
        !dc_unit_store(spool->path, status.unit, &fit.calibration, error))
        return false;
    dc_note(
        "This Kinect will use it from now on. To undo that: depthcrowd-collect use-calibration --factory");
    return true;
}

static bool run(const DcCall *call, GError **error)
{
    DcBoard board = {0};
    if (!parse_board(&board, error))
        return false;
    if (options.print) {
        g_autofree char *svg = dc_board_svg(board);
        return dc_file_write(options.print, svg, strlen(svg), DC_WRITE_DEFAULT, error);
    }
    if (options.views < 3 || options.views > DC_MAX_VIEWS)
        return dc_fail(error, DC_ERROR_USAGE, "--views takes a number from 3 to %d", DC_MAX_VIEWS);
    g_autoptr(DcViews) views = dc_views_new(board);
    if (call->count == 0)
        return calibrate_live(views, call->json, error);
    DcFit fit;
    if (!dc_views_read_folder(views, call->operands[0], error) ||
        !fit_and_save(views, &fit, call->json, error))
        return false;
    if (options.output)
        dc_note("To shoot with it: depthcrowd-collect use-calibration %s", options.output);
    return true;
}

static const GOptionEntry entries[] = {
    {"board", 0, 0, G_OPTION_ARG_STRING, &options.board, "Inner corners across and down (default: 8x6)",
     "8x6"},
    {"square", 0, 0, G_OPTION_ARG_DOUBLE, &options.square_mm, "The measured side of one square", "MM"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output, "Write the calibration to this file", "FILE"},
    {"print", 0, 0, G_OPTION_ARG_FILENAME, &options.print, "Only write a board to print from a browser",
     "FILE.svg"},
    {"views", 0, 0, G_OPTION_ARG_INT, &options.views, "How many to take from the camera (default: 20)", "N"},
    DC_SPOOL_OPTION,
    DC_DEVICE_OPTION,
    {0},
};

static const DcCommand command = {
    .name = "calibrate",
    .rank = 80,
    .usage = "[DIR] --board 8x6 --square MM [-o FILE]",
    .summary = "Calibrate a Kinect with a printed checkerboard",
    .details = "Optional: the factory's calibration needs no step. Without DIR it watches the\n"
               "camera, takes a view whenever you hold the board still in a new place, and\n"
               "keeps the result for that Kinect. DIR holds color/NAME.png or .jpg, and raw\n"
               "depth as depth-raw/NAME.png or depth/NAME.png.",
    .examples = "depthcrowd-collect calibrate --print board.svg\n"
                "depthcrowd-collect calibrate --square 25\n"
                "depthcrowd-collect calibrate my-views --board 8x6 --square 40 -o kinect.json",
    .max_operands = 1,
    .options = entries,
    .has_json = true,
    .has_threads = true,
    .run = run,
};
DC_COMMAND(command)
