/* Several small files in one text, each after a line "==> NAME <==" as `head` prints them. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* Writes the files into a scratch folder, in place of the last call's. Returns the path of the first
 * name's top component: a lone file, or the folder that holds it. Free with g_free. */
char *dc_bundle_unpack(const uint8_t *data, size_t size);
