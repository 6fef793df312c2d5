#include "dataset-tools/video/scene/surfels.h"

#include "lib/core/file.h"

#include <string.h>

G_STATIC_ASSERT(sizeof(DcSurfel) == 32 && G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum { RUN_LENGTH = 256 };
static const float MAX_METRES = 1000;

static const char HEADER_START[] =
    "ply\nformat binary_little_endian 1.0\ncomment depthcrowd surfels\nelement vertex ";
static const char HEADER_END[] =
    "\nproperty float x\nproperty float y\nproperty float z\n"
    "property float nx\nproperty float ny\nproperty float nz\nproperty float radius\n"
    "property uchar red\nproperty uchar green\nproperty uchar blue\n"
    "property uchar alpha\nend_header\n";

static DcSurfelRun run_of(const DcSurfel *all, int first, int end)
{
    DcSurfelRun run = {.first = first, .end = end};
    for (int i = first; i < end; i++)
        run.centre = dc_point_step(run.centre, 1 / (float)(end - first), all[i].position);
    for (int i = first; i < end; i++)
        run.radius =
            MAX(run.radius, sqrtf(dc_point_distance_squared(all[i].position, run.centre)) + all[i].radius);
    return run;
}

DcSurfels *dc_surfels_new(DcSurfel *all, int count)
{
    int run_count = (count + RUN_LENGTH - 1) / RUN_LENGTH;
    DcSurfels *surfels = g_new(DcSurfels, 1);
    *surfels = (DcSurfels){all, count, g_new(DcSurfelRun, run_count), run_count};
    for (int i = 0; i < run_count; i++)
        surfels->runs[i] = run_of(all, i * RUN_LENGTH, MIN(count, (i + 1) * RUN_LENGTH));
    return surfels;
}

void dc_surfels_free(DcSurfels *surfels)
{
    if (!surfels)
        return;
    g_free(surfels->all);
    g_free(surfels->runs);
    g_free(surfels);
}

bool dc_surfels_save(const DcSurfels *surfels, const char *path, GError **error)
{
    g_autoptr(DcOutput) output = dc_output_open(path, DC_WRITE_DEFAULT, error);
    if (!output)
        return false;
    fprintf(dc_output_stream(output), "%s%d%s", HEADER_START, surfels->count, HEADER_END);
    fwrite(surfels->all, sizeof(DcSurfel), surfels->count, dc_output_stream(output));
    return dc_output_commit(output, error);
}

static bool is_sound(const DcSurfel *surfel)
{
    return dc_point_dot(surfel->position, surfel->position) < MAX_METRES * MAX_METRES &&
           dc_point_dot(surfel->normal, surfel->normal) < 1.1f && surfel->radius > 0 &&
           surfel->radius <= DC_MAX_SURFEL_RADIUS;
}

DcSurfels *dc_surfels_load(const char *path, GError **error)
{
    g_autoptr(GBytes) file = dc_file_read(path, (DC_MAX_SURFELS + 100UL) * sizeof(DcSurfel), error);
    if (!file)
        return NULL;
    size_t size;
    const char *text = g_bytes_get_data(file, &size);
    char *rest = NULL;
    guint64 count = 0;
    if (size > 0 && strncmp(text, HEADER_START, strlen(HEADER_START)) == 0)
        count = g_ascii_strtoull(text + strlen(HEADER_START), &rest, 10);
    if (count == 0 || count > DC_MAX_SURFELS || strncmp(rest, HEADER_END, strlen(HEADER_END)) != 0) {
        dc_fail(error, DC_ERROR_FORMAT, "%s: is not as `depthcrowd reconstruct` wrote it; run that again",
                path);
        return NULL;
    }
    rest += strlen(HEADER_END);
    g_autofree DcSurfel *all = NULL;
    if ((size_t)(text + size - rest) == count * sizeof(DcSurfel))
        all = g_memdup2(rest, count * sizeof(DcSurfel));
    size_t sound = 0;
    while (all && sound < count && is_sound(&all[sound]))
        sound++;
    if (sound < count) {
        dc_fail(error, DC_ERROR_FORMAT, "%s: is cut short or damaged; run `depthcrowd reconstruct` again",
                path);
        return NULL;
    }
    return dc_surfels_new(g_steal_pointer(&all), (int)count);
}
