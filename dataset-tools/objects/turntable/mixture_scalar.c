#undef DC_ISA_NAME
#undef DC_VECTOR_BYTES
#define DC_ISA_NAME scalar
#define DC_VECTOR_BYTES 4
#include "dataset-tools/objects/turntable/mixture_row.h"
