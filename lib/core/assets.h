/* Files compiled into the program: all under its web/ and assets/ folders and those of lib/, and for the
 * server, schemas/ too. */
#pragma once
#include <stddef.h>

typedef struct {
    const char *path; /* from the top of the source tree, such as "lib/web/style.css" */
    const char *data; /* followed by a NUL that is not counted */
    size_t size;
} DcAsset;

/* Sorted by path within each folder; the last has a NULL path. */
extern const DcAsset dc_assets[];

/* NULL if there is none. */
const DcAsset *dc_asset_find(const char *path);
