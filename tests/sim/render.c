#include "tests/sim/render.h"

#include "lib/core/random.h"
#include "tests/sim/light.h"
#include "tests/sim/raster.h"
#include "tests/sim/sensor.h"
#include "tests/sim/shape.h"

typedef struct {
    const DcSimScene *scene;
    const DcSimCamera *camera;
    size_t pixels;
    DcPose *poses;           /* of the parts, in the world */
    DcSimView view;          /* the camera, moved within the pixel for the current sample */
    DcSimLayer solid, clear; /* the nearest opaque and the nearest transparent surface */
    float *light;            /* linear red, green and blue, summed over the samples */
    float *loss;
    DcRandom random;
} Renderer;

static const DcSimPart *part_at(const Renderer *renderer, uint32_t index)
{
    return &g_array_index(renderer->scene->parts, DcSimPart, index);
}

static void find_surfaces(Renderer *renderer, DcSimSighting *sightings)
{
    for (size_t pixel = 0; pixel < renderer->pixels; pixel++)
        renderer->solid.depth[pixel] = renderer->clear.depth[pixel] = INFINITY;
    g_autofree uint16_t *seen = sightings ? g_new0(uint16_t, renderer->pixels) : NULL;
    for (guint i = 0; i < renderer->scene->parts->len; i++) {
        const DcSimPart *part = part_at(renderer, i);
        DcSimLayer layer = part->material.transparency > 0 ? renderer->clear : renderer->solid;
        layer.seen = seen;
        int covered = dc_sim_raster_part(renderer->scene, i, &renderer->view, &layer);
        if (sightings)
            sightings[part->object].whole_pixels += covered;
    }
}

static DcSimSurface surface_at(const Renderer *renderer, const DcSimLayer *layer, size_t pixel, DcVec3 ray)
{
    const DcSimPart *part = part_at(renderer, layer->parts[pixel]);
    const DcPose *pose = &renderer->poses[layer->parts[pixel]];
    const DcSimMaterial *material = &part->material;
    DcSimSurface surface = {.at = dc_sim_step(renderer->view.pose.translation, layer->depth[pixel], ray),
                            .toward_eye = dc_vec3_scale(ray, -1 / dc_vec3_length(ray)),
                            .material = material};
    DcVec3 local = dc_sim_to_local(pose, surface.at);
    surface.normal = dc_vec3_unit(dc_mat3_apply(pose->rotation, dc_sim_normal(part, local)));
    /* The inside of an open shell. */
    if (part->shape == DC_SIM_CONE && !part->capped && dc_vec3_dot(surface.normal, surface.toward_eye) < 0)
        surface.normal = dc_vec3_scale(surface.normal, -1);
    surface.color =
        material->pattern ? material->pattern(material, local, part->half) : dc_sim_linear(material->color);
    return surface;
}

static double loss_at(const DcSimSensor *sensor, const DcSimSurface *surface)
{
    double edge_on = 1 - dc_vec3_dot(surface->normal, surface->toward_eye) / 0.2;
    return MAX(surface->material->depth_loss, 3 * sensor->dropouts * edge_on);
}

static void shade_pixel(Renderer *renderer, const DcSimLamps *lamps, size_t pixel, DcVec3 ray, bool senses)
{
    DcVec3 color = {0.05, 0.055, 0.06};
    const DcSimLayer *back_to_front[] = {&renderer->solid, &renderer->clear};
    float nearest = INFINITY;
    for (int i = 0; i < 2; i++) {
        if (back_to_front[i]->depth[pixel] >= nearest)
            continue;
        nearest = back_to_front[i]->depth[pixel];
        DcSimSurface surface = surface_at(renderer, back_to_front[i], pixel, ray);
        DcVec3 own = dc_sim_shade(lamps, &surface, dc_random_next(&renderer->random));
        /* Glass is thicker, and so less clear, towards its outline. */
        double through = surface.material->transparency;
        if (through > 0)
            through *= sqrt(fabs(dc_vec3_dot(surface.normal, surface.toward_eye)));
        color = dc_sim_mix(own, color, through);
        if (senses)
            renderer->loss[pixel] = (float)loss_at(&renderer->camera->sensor, &surface);
    }
    float *light = &renderer->light[3 * pixel];
    light[0] += (float)color.x;
    light[1] += (float)color.y;
    light[2] += (float)color.z;
}

static void shade(Renderer *renderer, int sample)
{
    const DcSimView *view = &renderer->view;
    DcSimLamps lamps = dc_sim_lamps(renderer->scene, sample);
    DcVec3 right = dc_vec3_scale(dc_mat3_column(view->pose.rotation, 0), 1 / view->intrinsics.fx);
    size_t pixel = 0;
    for (int v = 0; v < view->height; v++) {
        DcVec3 row = dc_sim_step(dc_mat3_column(view->pose.rotation, 2),
                                 (v - view->intrinsics.cy) / view->intrinsics.fy,
                                 dc_mat3_column(view->pose.rotation, 1));
        for (int u = 0; u < view->width; u++)
            shade_pixel(renderer, &lamps, pixel++, dc_sim_step(row, u - view->intrinsics.cx, right),
                        sample == 0);
    }
}

static void record_truth(const Renderer *renderer, DcSimFrame *frame)
{
    int width = renderer->view.width, height = renderer->view.height;
    size_t pixel = 0;
    for (int v = 0; v < height; v++) {
        for (int u = 0; u < width; u++, pixel++) {
            bool is_clear = renderer->clear.depth[pixel] < renderer->solid.depth[pixel];
            const DcSimLayer *layer = is_clear ? &renderer->clear : &renderer->solid;
            frame->true_depth[pixel] = layer->depth[pixel];
            if (layer->depth[pixel] == INFINITY)
                continue;
            frame->objects[pixel] = (uint16_t)part_at(renderer, layer->parts[pixel])->object;
            DcSimSighting *sighting = &frame->sightings[frame->objects[pixel]];
            DcBox box = sighting->pixels++ ? sighting->box : (DcBox){u, v, u, v};
            sighting->box = (DcBox){MIN(box.x_min, u), box.y_min, MAX(box.x_max, u + 1), v + 1};
            sighting->truncated |= u == 0 || v == 0 || u == width - 1 || v == height - 1;
        }
    }
}

static DcImage *develop(Renderer *renderer, int samples)
{
    DcImage *image = dc_image_new(renderer->view.width, renderer->view.height, 3);
    for (size_t pixel = 0; pixel < renderer->pixels; pixel++) {
        double grain =
            renderer->camera->sensor.color_noise * dc_sim_quick_normal(dc_random_next(&renderer->random));
        for (size_t i = 3 * pixel; i < 3 * pixel + 3; i++) {
            double level = sqrt((double)renderer->light[i] / samples);
            /* Highlights roll off instead of clipping. */
            if (level > 0.85)
                level = 1 - 0.0225 / (level - 0.7);
            image->pixels[i] = (uint8_t)CLAMP(255 * level + grain + 0.5, 0, 255);
        }
    }
    return image;
}

DcSimFrame *dc_sim_render(const DcSimScene *scene, const DcSimCamera *camera, uint64_t seed)
{
    static const double offsets[DC_SIM_MAX_SAMPLES][2] = {{0, 0}, {0.4, 0.15}, {-0.33, 0.27}, {-0.07, -0.42}};
    size_t pixels = (size_t)camera->width * (size_t)camera->height;
    g_autofree DcPose *poses = g_new(DcPose, scene->parts->len);
    g_autofree float *depths = g_new(float, 2 * pixels);
    g_autofree uint32_t *parts = g_new0(uint32_t, 2 * pixels);
    g_autofree float *light = g_new0(float, 3 * pixels);
    g_autofree float *loss = g_new0(float, pixels);
    Renderer renderer = {scene,
                         camera,
                         pixels,
                         poses,
                         .solid = {depths, parts, NULL},
                         .clear = {depths + pixels, parts + pixels, NULL},
                         .light = light,
                         .loss = loss,
                         .random = dc_random_stream(seed, 0)};
    for (guint i = 0; i < scene->parts->len; i++)
        poses[i] = dc_sim_part_pose(scene, part_at(&renderer, i));

    DcSimFrame *frame = g_new0(DcSimFrame, 1);
    frame->true_depth = g_new(float, pixels);
    frame->objects = g_new0(uint16_t, pixels);
    frame->sightings = g_new0(DcSimSighting, scene->objects->len);
    int samples = CLAMP(camera->samples, 1, DC_SIM_MAX_SAMPLES);
    for (int sample = 0; sample < samples; sample++) {
        renderer.view = (DcSimView){camera->pose, camera->intrinsics, camera->width, camera->height, false};
        renderer.view.intrinsics.cx += offsets[sample][0];
        renderer.view.intrinsics.cy += offsets[sample][1];
        find_surfaces(&renderer, sample == 0 ? frame->sightings : NULL);
        if (sample == 0)
            record_truth(&renderer, frame);
        shade(&renderer, sample);
    }
    frame->color = develop(&renderer, samples);
    frame->depth = dc_sim_sense(camera, frame->true_depth, loss, seed);
    return frame;
}

void dc_sim_frame_free(DcSimFrame *frame)
{
    if (!frame)
        return;
    dc_image_free(frame->color);
    dc_depth_free(frame->depth);
    g_free(frame->true_depth);
    g_free(frame->objects);
    g_free(frame->sightings);
    g_free(frame);
}
