#include "dataset-tools/video/reduce_lanes.h"

const DcReduceKernels dc_reduce_kernels_scalar = {reduce_depth, reduce_color, find_points, blur};
