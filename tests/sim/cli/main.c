#include "lib/core/command.h"

int main(int argc, char **argv)
{
    static const DcProgram program = {
        .name = "depthcrowd-sim",
        .summary = "Render synthetic scenes and simulate workers, for samples and tests",
    };
    return dc_program_run(&program, argc, argv);
}
