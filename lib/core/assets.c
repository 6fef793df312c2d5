#include "lib/core/assets.h"

#include <string.h>

const DcAsset *dc_asset_find(const char *path)
{
    for (const DcAsset *asset = dc_assets; asset->path; asset++)
        if (strcmp(asset->path, path) == 0)
            return asset;
    return NULL;
}
