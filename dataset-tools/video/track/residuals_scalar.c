#include "dataset-tools/video/track/residuals_lanes.h"

void dc_sum_residuals_scalar(const DcPass *pass, const DcSampleRun *run, DcResiduals *residuals,
                             DcResidualSums *sums)
{
    sum_residuals(pass, run, residuals, sums);
}
