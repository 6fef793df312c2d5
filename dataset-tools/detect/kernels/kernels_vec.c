#include "dataset-tools/detect/kernels/table.h"

const DcDetectKernels DC_ISA_SYMBOL(dc_detect_kernels) = KERNEL_TABLE;
