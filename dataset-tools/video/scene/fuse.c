#include "dataset-tools/video/scene/fuse.h"

#include "dataset-tools/video/scene/cell.h"
#include "lib/core/parallel.h"
#include "lib/core/progress.h"

enum {
    SIDE = 320,
    NORMAL_REACH = 3,
    BATCH = 8,
    CONFIRMED = 3,
    MAX_SIGHTINGS = 12,
    PATIENCE = 20,
    MAX_SKIPPED = 5
};
static const float BLOCK_SIZE = 0.25f;
static const float MIN_RADIUS = 0.003f;
static const double NEW_VIEW = 0.03; /* metres moved plus radians turned */

typedef struct {
    DcPoint position, normal, color; /* weighted means */
    float radius, weight;
    int sightings; /* less the times that it was seen through */
    int last_seen;
} Growing;

typedef struct {
    DcCell cell;
    DcPoint centre;
    GArray *surfels; /* of Growing */
} Block;

typedef struct {
    DcSensor sensor;
    DcOrientedPoint *points;
    DcImage *color;
} Reading;

typedef struct {
    const DcVideo *video;
    const DcTrajectory *trajectory;
    GArray *frames; /* of int: those to fuse */
    int factor;
    GPtrArray *blocks;
    GHashTable *blocks_by_cell;

    int batch_start;
    Reading batch[BATCH];

    /* The frame being fused: */
    int step;
    DcSensor sensor;
    const Reading *reading;
    DcMotion to_world, to_camera;
    uint8_t *covered; /* by pixel */
} Fusion;

static void free_block(void *data)
{
    Block *block = data;
    g_array_unref(block->surfels);
    g_free(block);
}

static Block *block_at(Fusion *fusion, DcPoint p)
{
    DcCell cell = dc_cell_of(p, BLOCK_SIZE);
    Block *block = g_hash_table_lookup(fusion->blocks_by_cell, &cell);
    if (block)
        return block;
    DcPoint centre = {(floorf(p.x / BLOCK_SIZE) + 0.5f) * BLOCK_SIZE,
                      (floorf(p.y / BLOCK_SIZE) + 0.5f) * BLOCK_SIZE,
                      (floorf(p.z / BLOCK_SIZE) + 0.5f) * BLOCK_SIZE};
    block = g_new(Block, 1);
    *block = (Block){cell, centre, g_array_new(false, false, sizeof(Growing))};
    g_ptr_array_add(fusion->blocks, block);
    g_hash_table_insert(fusion->blocks_by_cell, &block->cell, block);
    return block;
}

/* Blends in the reading at `pixel`, which lies at `position` in the world. */
static inline void blend(const Fusion *fusion, int pixel, DcPoint position, Growing *surfel)
{
    const DcOrientedPoint *seen = &fusion->reading->points[pixel];
    const uint8_t *rgb = fusion->reading->color->pixels + 3 * (size_t)pixel;
    float noise = dc_depth_noise(seen->point.z), weight = 1 / (noise * noise);
    surfel->weight += weight;
    float share = weight / surfel->weight;
    DcPoint normal = dc_motion_turn(&fusion->to_world, seen->normal);
    DcPoint color = {rgb[0], rgb[1], rgb[2]};
    surfel->position = dc_point_step(surfel->position, share, dc_point_sub(position, surfel->position));
    surfel->normal = dc_point_step(surfel->normal, share, dc_point_sub(normal, surfel->normal));
    surfel->color = dc_point_step(surfel->color, share, dc_point_sub(color, surfel->color));
    float radius = 1.2f * seen->point.z / fusion->sensor.fx;
    surfel->radius = MAX(MIN(surfel->radius, radius), MIN_RADIUS);
    surfel->sightings = MIN(surfel->sightings + 1, MAX_SIGHTINGS);
    surfel->last_seen = fusion->step;
}

/* Marks the pixels around (u, v) whose readings lie on this surfel. Threads may mark the same one. */
static inline void cover(const Fusion *fusion, float u, float v, float z)
{
    const DcSensor *sensor = &fusion->sensor;
    float reach = MAX(1, 0.8f * MIN_RADIUS * sensor->fx / z),
          tolerance = dc_depth_tolerance(z) + 4 * z / sensor->fx;
    int left = (int)MAX(u - reach + 1, 0), right = MIN((int)(u + reach), sensor->width - 1);
    int top = (int)MAX(v - reach + 1, 0), bottom = MIN((int)(v + reach), sensor->height - 1);
    for (int y = top; y <= bottom; y++)
        for (int pixel = y * sensor->width + left; pixel <= y * sensor->width + right; pixel++)
            if (fabsf(fusion->reading->points[pixel].point.z - z) < tolerance)
                __atomic_store_n(&fusion->covered[pixel], 1, __ATOMIC_RELAXED);
}

/* Asks the pixels around as well, so that a small error of pose does not eat away edges. */
static bool is_seen_through(const Fusion *fusion, int pixel, float z)
{
    int width = fusion->sensor.width, count = (int)dc_sensor_pixels(&fusion->sensor);
    const int around[] = {0, -2, 2, -2 * width, 2 * width};
    for (size_t i = 0; i < G_N_ELEMENTS(around); i++) {
        int other = pixel + around[i];
        if (other < 0 || other >= count || fusion->reading->points[other].point.z < z + dc_depth_tolerance(z))
            return false;
    }
    return true;
}

static inline void update_surfel(const Fusion *fusion, Growing *surfel)
{
    DcPoint p = dc_motion_apply(&fusion->to_camera, surfel->position);
    int pixel = dc_sensor_pixel(&fusion->sensor, p);
    DcPoint ray = dc_point_sub(surfel->position, fusion->to_world.shift);
    if (pixel < 0 || dc_point_dot(surfel->normal, ray) > 0.3f * p.z)
        return;
    float u = 0, v = 0, z = fusion->reading->points[pixel].point.z;
    dc_sensor_project(&fusion->sensor, p, &u, &v);
    cover(fusion, u, v, p.z);
    if (fabsf(z - p.z) < dc_depth_tolerance(p.z))
        blend(fusion, pixel, dc_point_step(fusion->to_world.shift, z / p.z, ray), surfel);
    else if (z > p.z && is_seen_through(fusion, pixel, p.z))
        surfel->sightings -= 2;
}

static bool update_block(size_t index, G_GNUC_UNUSED int worker, void *data, G_GNUC_UNUSED GError **error)
{
    const Fusion *fusion = data;
    Block *block = fusion->blocks->pdata[index];
    DcPoint centre = dc_motion_apply(&fusion->to_camera, block->centre);
    if (centre.z > DC_FARTHEST_DEPTH + BLOCK_SIZE ||
        !dc_sensor_sees_ball(&fusion->sensor, centre, BLOCK_SIZE))
        return true;
    Growing *surfels = (Growing *)block->surfels->data;
    guint count = block->surfels->len;
    for (guint i = 0; i < count;) {
        Growing *surfel = &surfels[i];
        update_surfel(fusion, surfel);
        bool is_stray = surfel->sightings < CONFIRMED && fusion->step - surfel->last_seen > PATIENCE;
        if (surfel->sightings <= 0 || is_stray)
            *surfel = surfels[--count];
        else
            i++;
    }
    g_array_set_size(block->surfels, count);
    return true;
}

static void add_surfels(Fusion *fusion)
{
    for (int pixel = 0; pixel < (int)dc_sensor_pixels(&fusion->sensor); pixel++) {
        const DcOrientedPoint *seen = &fusion->reading->points[pixel];
        if (fusion->covered[pixel] || seen->point.z == 0)
            continue;
        Growing surfel = {.radius = DC_MAX_SURFEL_RADIUS};
        blend(fusion, pixel, dc_motion_apply(&fusion->to_world, seen->point), &surfel);
        g_array_append_val(block_at(fusion, surfel.position)->surfels, surfel);
        /* Close up, one surfel stands for several pixels. */
        if (MIN_RADIUS * fusion->sensor.fx > 1.25f * seen->point.z) {
            int x = pixel % fusion->sensor.width, y = pixel / fusion->sensor.width;
            cover(fusion, (float)x, (float)y, seen->point.z);
        }
    }
}

static void fuse_frame(Fusion *fusion, int step, const Reading *reading)
{
    DcPose pose = fusion->trajectory->poses[g_array_index(fusion->frames, int, step)];
    fusion->step = step;
    fusion->sensor = reading->sensor;
    fusion->reading = reading;
    fusion->to_world = dc_motion_of(pose);
    fusion->to_camera = dc_motion_of(dc_pose_inverse(pose));
    memset(fusion->covered, 0, dc_sensor_pixels(&fusion->sensor));
    dc_parallel_for(fusion->blocks->len, update_block, fusion, NULL);
    add_surfels(fusion);
}

static bool read_frame(size_t index, G_GNUC_UNUSED int worker, void *data, GError **error)
{
    Fusion *fusion = data;
    int number = g_array_index(fusion->frames, int, fusion->batch_start + index);
    g_autoptr(DcVideoFrame) frame = dc_video_load(fusion->video, number, error);
    if (!frame)
        return false;
    g_autofree float *depth = dc_depth_reduce(frame->depth, &fusion->video->sensor, fusion->factor);
    DcSensor full = dc_trajectory_sensor(fusion->trajectory, fusion->video, number);
    DcSensor sensor = dc_sensor_reduced(&full, fusion->factor);
    fusion->batch[index] = (Reading){sensor, dc_points_of_depth(depth, &sensor, NORMAL_REACH),
                                     dc_image_resize(frame->color, sensor.width, sensor.height)};
    return true;
}

static bool fuse_frames(Fusion *fusion, GError **error)
{
    int count = (int)fusion->frames->len;
    g_autoptr(DcProgress) progress = dc_progress_new("Fusing", count);
    bool loaded = true;
    for (int start = 0; loaded && start < count; start += BATCH) {
        int size = MIN(BATCH, count - start);
        fusion->batch_start = start;
        loaded = dc_parallel_for(size, read_frame, fusion, error);
        for (int i = 0; i < size; i++) {
            if (loaded)
                fuse_frame(fusion, start + i, &fusion->batch[i]);
            g_clear_pointer(&fusion->batch[i].points, g_free);
            g_clear_pointer(&fusion->batch[i].color, dc_image_free);
        }
        dc_progress_advance(progress, size);
    }
    return loaded;
}

/* A camera that has hardly moved has little to add. */
static GArray *choose_frames(const DcTrajectory *trajectory)
{
    GArray *frames = g_array_new(false, false, sizeof(int));
    for (int frame = 0, last = -1; frame < trajectory->frame_count; frame++) {
        if (!trajectory->tracked[frame])
            continue;
        if (last >= 0 && frame - last <= MAX_SKIPPED) {
            DcPose moved = dc_pose_between(trajectory->poses[last], trajectory->poses[frame]);
            if (dc_vec3_length(moved.translation) + dc_rotation_angle(moved.rotation) < NEW_VIEW)
                continue;
        }
        last = frame;
        g_array_append_val(frames, frame);
    }
    return frames;
}

static DcSurfels *collect_surfels(const Fusion *fusion, GError **error)
{
    int needed = MIN(CONFIRMED, ((int)fusion->frames->len + 2) / 3);
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(DcSurfel));
    for (guint b = 0; b < fusion->blocks->len && all->len <= DC_MAX_SURFELS; b++) {
        GArray *surfels = ((Block *)fusion->blocks->pdata[b])->surfels;
        for (guint i = 0; i < surfels->len; i++) {
            const Growing *grown = &g_array_index(surfels, Growing, i);
            DcSurfel surfel = {
                grown->position,
                dc_point_unit(grown->normal),
                grown->radius,
                {(uint8_t)grown->color.x, (uint8_t)grown->color.y, (uint8_t)grown->color.z, 255}};
            if (grown->sightings >= needed)
                g_array_append_val(all, surfel);
        }
    }
    int count = (int)all->len;
    if (count > 0 && count <= DC_MAX_SURFELS)
        return dc_surfels_new(g_array_steal(all, NULL), count);
    if (count == 0)
        dc_fail(error, DC_ERROR_FAILED, "%s: no surface was seen often enough; move the camera more slowly",
                fusion->video->dataset->source);
    else
        dc_fail(error, DC_ERROR_LIMIT, "%s: needs more than %d surfels; record one room at a time",
                fusion->video->dataset->source, DC_MAX_SURFELS);
    return NULL;
}

DcSurfels *dc_fuse_video(const DcVideo *video, const DcTrajectory *trajectory, GError **error)
{
    int factor = dc_sensor_factor_for(&video->sensor, SIDE);
    DcSensor sensor = dc_sensor_reduced(&video->sensor, factor);
    g_autoptr(GArray) frames = choose_frames(trajectory);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(free_block);
    g_autoptr(GHashTable) blocks_by_cell = g_hash_table_new(dc_cell_hash, g_int64_equal);
    g_autofree uint8_t *covered = g_malloc(dc_sensor_pixels(&sensor));
    Fusion fusion = {video, trajectory, frames, factor, blocks, blocks_by_cell, .covered = covered};
    return fuse_frames(&fusion, error) ? collect_surfels(&fusion, error) : NULL;
}
