#include "lib/camera/project.h"

void DC_ISA_SYMBOL(dc_project_run)(const DcProjector *projector, const DcRays *rays, const float *mm,
                                   DcProjected *out)
{
    dc_project_run_loop(projector, rays, mm, out);
}
