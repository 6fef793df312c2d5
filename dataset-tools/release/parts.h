/* The steps of cutting a release. */
#pragma once
#include "dataset-tools/release/release.h"

/* Drops the images that `withdrawn` lists, also from now on. */
void dc_release_drop_withdrawn(DcDataset *dataset, const DcNames *withdrawn);
/* Drops images without consent to publication, and whatever could name a person or a machine. */
void dc_release_make_public(DcDataset *dataset);

/* Gives classes the ids that they had before, and records every id ever given in the manifest. */
void dc_release_settle_class_ids(DcDataset *dataset, const json_t *previous, json_t *manifest);
/* Gives each image a `coco_id` that does not depend on which others there are. */
void dc_release_settle_image_ids(DcDataset *dataset, const DcDataset *previous);

/* Both read the manifest, and the files that `folder` holds so far. */
bool dc_release_write_datasheet(const json_t *manifest, const char *folder, GError **error);
bool dc_release_write_croissant(const json_t *manifest, const char *folder, GError **error);
