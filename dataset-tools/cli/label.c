#include "dataset-tools/video/label/page.h"
#include "lib/core/command.h"

static char *video_path;
static int port;
static gboolean no_browser;

static const GOptionEntry options[] = {
    {"port", 0, 0, G_OPTION_ARG_INT, &port, "The port on this computer (default: any free one)", "N"},
    {"no-browser", 0, 0, G_OPTION_ARG_NONE, &no_browser, "Only print the page's address", NULL},
    {"video", 0, 0, G_OPTION_ARG_FILENAME, &video_path, "Where the video is, if it has moved", "VIDEO"},
    {0},
};

static bool run(const DcCall *call, GError **error)
{
    if (port < 0 || port > G_MAXUINT16)
        return dc_fail(error, DC_ERROR_USAGE, "--port must be 0 to 65535");
    g_autoptr(DcVideoScene) scene = dc_video_scene_open(call->operands[0], video_path, error);
    return scene && dc_serve_label_page(scene, port, !no_browser, error);
}

static const DcCommand label = {
    .name = "label",
    .rank = 101,
    .usage = "DIR",
    .summary = "Select and name the objects of a 3D scene, in a browser",
    .details = "DIR was made by reconstruct. Click an object or draw round it, name it, and see\n"
               "its boxes in the video. Each change is saved to DIR/labels.json at once. The\n"
               "page is served to this computer alone. Afterwards, run project-labels.",
    .examples = "depthcrowd label kitchen-3d",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .run = run,
};
DC_COMMAND(label)
