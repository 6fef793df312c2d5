#include "lib/core/command.h"

int main(int argc, char **argv)
{
    static const DcProgram program = {
        .name = "depthcrowd",
        .summary = "Check, merge, study, release and learn from RGB-D object datasets",
    };
    return dc_program_run(&program, argc, argv);
}
