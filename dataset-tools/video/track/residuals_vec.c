#include "dataset-tools/video/track/residuals_lanes.h"

void DC_ISA_SYMBOL(dc_sum_residuals)(const DcPass *pass, const DcSampleRun *run, DcResiduals *residuals,
                                     DcResidualSums *sums)
{
    sum_residuals(pass, run, residuals, sums);
}
