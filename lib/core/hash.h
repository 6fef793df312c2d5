/* SHA-256 and secret tokens, as lower-case hexadecimal text. */
#pragma once
#include "lib/core/error.h"

enum { DC_SHA256_HEX_SIZE = 65 };

void dc_sha256(const void *data, size_t size, char hex[DC_SHA256_HEX_SIZE]);
bool dc_sha256_file(const char *path, char hex[DC_SHA256_HEX_SIZE], GError **error);

/* `bytes` (up to 64) from the kernel's random source. Free with g_free. */
char *dc_random_hex(size_t bytes);
