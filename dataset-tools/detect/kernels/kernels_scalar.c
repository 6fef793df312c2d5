/* The scalar twins: the same loops, one lane wide. */
#undef DC_VECTOR_BYTES
#define DC_VECTOR_BYTES 4
#include "dataset-tools/detect/kernels/table.h"

const DcDetectKernels dc_detect_kernels_scalar = KERNEL_TABLE;
