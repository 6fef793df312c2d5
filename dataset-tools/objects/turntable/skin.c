/* The axis is known, so one angle is all there is to find: by Gauss-Newton, with Cauchy's weights, over the
 * differences in depth and in contrast between each point of one view and the place where it lands in the
 * other. Contrast, unlike brightness, stays when a face turns away from the lamp. */
#include "dataset-tools/objects/turntable/skin.h"

enum { DEPTH, CONTRAST, CUES };
enum { MOST_POINTS = 1200, ITERATIONS = 20, NEAR = 1, SURROUND = 4 };
/* Metres, and of the logarithm of brightness: far above its noise, as shadows and glints do not turn. */
static const double deviations[CUES] = {0.002, 0.08};
static const double most_step = 0.012; /* metres between neighbours on one surface */
static const double guess_deviation = 1 * M_PI / 180, settled = 0.01 * M_PI / 180;

typedef struct {
    float cues[CUES]; /* the depth is 0 off the object and at its edges */
} Pixel;

struct DcSkin {
    const DcPlate *plate;
    DcRect rect;
    Pixel *pixels;
    int count; /* of those with a depth */
};

/* Summed-area tables of the masked pixels' count and log brightness, with a row and a column of zeros. */
typedef struct {
    double count, sum;
} Total;

static Total *total_brightness(const DcCrop *crop)
{
    int width = crop->mask->width, stride = width + 1;
    Total *totals = g_new0(Total, (size_t)stride * (crop->mask->height + 1));
    for (int y = 0, i = 0; y < crop->mask->height; y++) {
        Total row = {0}, *above = totals + (size_t)y * stride + 1;
        for (int x = 0; x < width; x++, i++) {
            const uint8_t *rgb = crop->color->pixels + 3 * (size_t)i;
            const float dark = 48; /* keeps the noise of black things small */
            if (crop->mask->pixels[i])
                row = (Total){row.count + 1, row.sum + logf(dark + (float)(rgb[0] + rgb[1] + rgb[2]))};
            above[stride + x] = (Total){above[x].count + row.count, above[x].sum + row.sum};
        }
    }
    return totals;
}

static double mean_round(const Total *totals, DcRect rect, int x, int y, int reach)
{
    int left = MAX(x - reach, 0), right = MIN(x + reach + 1, rect.width);
    const Total *top = totals + (size_t)MAX(y - reach, 0) * (rect.width + 1);
    const Total *bottom = totals + (size_t)MIN(y + reach + 1, rect.height) * (rect.width + 1);
    return (bottom[right].sum - bottom[left].sum - top[right].sum + top[left].sum) /
           (bottom[right].count - bottom[left].count - top[right].count + top[left].count);
}

/* The mean of nine readings, if all are on one surface of the object; else 0. */
static double smooth_depth(const DcCrop *crop, int i)
{
    const uint16_t *mm = crop->depth->mm;
    int sum = 0;
    for (int k = 0; k < 9; k++) {
        int other = i + (k / 3 - 1) * crop->mask->width + k % 3 - 1;
        if (!crop->mask->pixels[other] || !dc_depth_is_reading(mm[other]) ||
            abs(mm[other] - mm[i]) > 1000 * most_step)
            return 0;
        sum += mm[other];
    }
    return sum / 9e3;
}

DcSkin *dc_skin_new(const DcCrop *crop, const DcPlate *plate)
{
    DcRect rect = {crop->x, crop->y, crop->mask->width, crop->mask->height};
    DcSkin *skin = g_new(DcSkin, 1);
    *skin = (DcSkin){plate, rect, g_new0(Pixel, (size_t)rect.width * rect.height), 0};
    g_autofree Total *totals = total_brightness(crop);
    for (int y = 1; y < rect.height - 1; y++) {
        for (int x = 1, i = y * rect.width + 1; x < rect.width - 1; x++, i++) {
            double depth = smooth_depth(crop, i);
            if (depth == 0)
                continue;
            double contrast = mean_round(totals, rect, x, y, NEAR) - mean_round(totals, rect, x, y, SURROUND);
            skin->pixels[i] = (Pixel){{(float)depth, (float)contrast}};
            skin->count++;
        }
    }
    return skin;
}

void dc_skin_free(DcSkin *skin)
{
    if (!skin)
        return;
    g_free(skin->pixels);
    g_free(skin);
}

/* What the skin shows in the direction of a point in the plate's frame, less the point's own depth. */
static bool look_at(const DcSkin *skin, DcVec3 local, double seen[CUES])
{
    DcVec3 point = dc_plate_point(skin->plate, local);
    double u, v;
    dc_project(skin->plate->camera, point, &u, &v);
    u -= skin->rect.x;
    v -= skin->rect.y;
    if (!(u >= 0 && v >= 0 && u < skin->rect.width - 1 && v < skin->rect.height - 1))
        return false;
    seen[DEPTH] = -point.z;
    seen[CONTRAST] = 0;
    for (int corner = 0; corner < 4; corner++) {
        int x = (int)u + corner % 2, y = (int)v + corner / 2;
        const Pixel *pixel = &skin->pixels[y * skin->rect.width + x];
        if (pixel->cues[DEPTH] == 0)
            return false;
        for (int cue = 0; cue < CUES; cue++)
            seen[cue] += (1 - fabs(u - x)) * (1 - fabs(v - y)) * pixel->cues[cue];
    }
    return true;
}

typedef struct {
    DcVec3 local;
    double contrast;
} Point;

static GArray *sample_points(const DcSkin *skin)
{
    GArray *points = g_array_new(false, false, sizeof(Point));
    DcRect rect = skin->rect;
    for (int i = 0, seen = 0, every = skin->count / MOST_POINTS + 1; i < rect.width * rect.height; i++) {
        const float *cues = skin->pixels[i].cues;
        if (cues[DEPTH] == 0 || seen++ % every)
            continue;
        DcVec3 point = dc_back_project(skin->plate->camera, rect.x + i % rect.width,
                                       rect.y + (int)(i / rect.width), cues[DEPTH]);
        g_array_append_val(points, ((Point){dc_plate_local(skin->plate, point), cues[CONTRAST]}));
    }
    return points;
}

typedef struct {
    double pull, stiffness;
} Sums;

/* Slopes are taken a pixel either way along the point's path, so that they share no noise with its residual.
 */
static void add_point(const DcSkin *target, DcVec3 at, double contrast, Sums *sums)
{
    double pixel = target->plate->centre.z / target->plate->camera.fx;
    double nudge = MIN(pixel / sqrt(at.x * at.x + at.y * at.y), 0.1), here[CUES], ahead[CUES], behind[CUES];
    DcVec3 along = {-nudge * at.y, nudge * at.x, 0};
    if (!look_at(target, at, here) || fabs(here[DEPTH]) > most_step ||
        !look_at(target, dc_vec3_add(at, along), ahead) || !look_at(target, dc_vec3_sub(at, along), behind))
        return;
    here[CONTRAST] -= contrast;
    for (int cue = 0; cue < CUES; cue++) {
        double slope = (ahead[cue] - behind[cue]) / (2 * nudge);
        double weight = 1 / (deviations[cue] * deviations[cue] + here[cue] * here[cue]);
        sums->pull -= weight * slope * here[cue];
        sums->stiffness += weight * slope * slope;
    }
}

double dc_skin_turn(const DcSkin *from, const DcSkin *to, double guess)
{
    g_autoptr(GArray) points = sample_points(from);
    double turn = guess, prior = 1 / (guess_deviation * guess_deviation), step = INFINITY;
    for (int iteration = 0; iteration < ITERATIONS && fabs(step) > settled; iteration++) {
        double cosine = cos(turn), sine = sin(turn);
        Sums sums = {prior * (guess - turn), prior};
        for (guint i = 0; i < points->len; i++) {
            Point p = g_array_index(points, Point, i);
            add_point(to, dc_plate_turned(p.local, cosine, sine), p.contrast, &sums);
        }
        turn += step = sums.pull / sums.stiffness;
    }
    return turn;
}
