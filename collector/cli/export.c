#include "collector/cli/common.h"

static char *output;

static bool run(const DcCall *call, GError **error)
{
    g_autoptr(DcSpool) spool =
        dc_option_require("-o DATASET", output, error) ? dc_spool_open(dc_spool_option, error) : NULL;
    int count = spool ? dc_spool_export(spool, output, error) : -1;
    if (count >= 0)
        printf("%s: %d exported, with the names of their rooms\n", output, count);
    return count >= 0;
}

static const DcCommand command = {
    .name = "export",
    .rank = 75,
    .usage = "-o DATASET",
    .summary = "Copy the unsent shots to a dataset folder, to work without a server",
    .examples = "depthcrowd-collect export -o my-dataset",
    .options =
        (const GOptionEntry[]){
            {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The new dataset folder", "DATASET"},
            DC_SPOOL_OPTION,
            {0},
        },
    .run = run,
};
DC_COMMAND(command)
