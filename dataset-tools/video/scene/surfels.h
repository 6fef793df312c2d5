/* Surfels: small coloured discs that tile the surfaces of a scene (Pfister et al., 2000). */
#pragma once
#include "dataset-tools/video/point.h"
#include "lib/core/error.h"

#include <stdint.h>

/* Also the record of scene.ply and of the page's vertex buffer. */
typedef struct {
    DcPoint position, normal;
    float radius;
    uint8_t color[4]; /* red, green, blue, 255 */
} DcSurfel;

/* A stretch of surfels and a ball around them, to skip those out of sight. */
typedef struct {
    int first, end;
    DcPoint centre;
    float radius;
} DcSurfelRun;

typedef struct {
    DcSurfel *all;
    int count;
    DcSurfelRun *runs;
    int run_count;
} DcSurfels;

enum { DC_MAX_SURFELS = 30 * 1000 * 1000 };
#define DC_MAX_SURFEL_RADIUS 0.05f

/* Takes `all`. */
DcSurfels *dc_surfels_new(DcSurfel *all, int count);
void dc_surfels_free(DcSurfels *surfels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcSurfels, dc_surfels_free)

/* Binary PLY. Only what this writes is read. */
bool dc_surfels_save(const DcSurfels *surfels, const char *path, GError **error);
DcSurfels *dc_surfels_load(const char *path, GError **error);
