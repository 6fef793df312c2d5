#include "dataset-tools/video/reduce_lanes.h"

const DcReduceKernels DC_ISA_SYMBOL(dc_reduce_kernels) = {reduce_depth, reduce_color, find_points, blur};
