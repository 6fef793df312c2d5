/* Freezing an object set as a release. */
#pragma once
#include "dataset-tools/release/package.h"

/* `previous` is a release's path, "none", or NULL for the latest of the same objects beside `output`. The
 * result is the manifest, with the "fingerprint" added. */
json_t *dc_object_release_cut(const char *path, DcAbout about, const char *previous, const char *output,
                              GError **error);
