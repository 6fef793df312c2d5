#include "annotator-server/api/openapi.h"
#include "annotator-server/storage/settings.h"
#include "lib/core/command.h"

#include <sys/stat.h>

int main(int argc, char **argv)
{
    /* Projects, backups and exports show people's homes: no other user of this machine may read them. */
    umask(S_IRWXG | S_IRWXO);
    dc_settings_set_defaults(dc_openapi_default_settings());
    static const DcProgram program = {
        .name = "depthcrowd-server",
        .summary = "Collects volunteers' pictures and hands box tasks to crowd workers",
    };
    return dc_program_run(&program, argc, argv);
}
