/* Several small files in one text, each after a line "==> NAME <==" as `head` prints them. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start with `rest` and `rest_size`. */
typedef struct {
    const uint8_t *rest;
    size_t rest_size;
    int count;

    char name[64];
    const uint8_t *body;
    size_t size;
} DcBundle;

/* Moves to the next of at most twelve files; false at the end. */
bool dc_bundle_next(DcBundle *bundle);

/* Writes the files into a scratch folder, in place of the last call's. Returns the path of the first
 * name's top component: a lone file, or the folder that holds it. Free with g_free. */
char *dc_bundle_unpack(const uint8_t *data, size_t size);
