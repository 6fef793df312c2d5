#include "lib/core/command.h"

int main(int argc, char **argv)
{
    static const DcProgram program = {
        .name = "depthcrowd-collect",
        .summary = "Take, review and send colour and depth pictures with a Kinect",
        .default_command = "capture",
    };
    return dc_program_run(&program, argc, argv);
}
