/* What libFuzzer calls. A target must either succeed or set an error, and never crash or leak. */
#pragma once
#include "lib/core/error.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
