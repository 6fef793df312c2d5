#include "dataset-tools/objects/turntable/mixture_row.h"
