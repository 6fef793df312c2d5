/* Writing a snapshot of the project as a dataset folder. */
#pragma once
#include "annotator-server/storage/snapshot.h"

/* Both write whole or not at all. */
bool dc_export_folder(const DcDataset *snapshot, const char *path, bool with_pictures, GError **error);
/* The folder in a zip file, under dataset/. `scratch` is a folder to work in. */
bool dc_export_zip(const DcDataset *snapshot, const char *scratch, const char *path, bool with_pictures,
                   GError **error);
