#include "dataset-tools/video/track/align.h"

#include "lib/geometry/linear.h"

#include <string.h>

static const struct {
    int iterations;
    int step;    /* 2 takes the black squares of a chequerboard */
    float slack; /* metres of misalignment that are still expected */
} schedule[DC_VIEW_LEVELS] = {{5, 2, 0}, {8, 2, 0.006f}, {20, 1, 0.03f}};

/* Colour is exposed up to half a frame apart from depth, so it is trusted only where shape says little. */
static const float GREY_NOISE = 20; /* of 255 */
static const float GREY_SHIFT = 1;  /* pixels */
static const float MAX_COST = 4;    /* of a residual, in squared deviations */
static const float GATE = 8;        /* deviations */
static const double SETTLED = 4e-4; /* radians and metres, at the finest level */

static const double MIN_OVERLAP = 0.2, MIN_AGREEMENT = 0.7, MIN_CORRELATION = 0.65;
/* Far from the guess (metres plus radians), a wall and a table that slide along themselves match passably. */
static const double WANDER = 0.25, CONVINCING = 0.85;
static const double PROBE = 0.08, MIN_FIRMNESS = 0.3;
static const double BLANK_VARIANCE = 25;
enum { MIN_POINTS = 50 };

typedef struct {
    double count, source, target, source_squared, target_squared, product;
} GreySums;

typedef struct {
    double normal[6][8]; /* J'WJ in the first six columns, J'Wr in the seventh */
    GreySums grey;
    int points, landed, agreed;
    double depth, cost;
} Sums;

typedef struct {
    const DcViewLevel *target, *source;
    DcMotion motion;
    DcExposure exposure;
    float slack;
    DcResidualVisitor *visit; /* may be NULL */
    void *data;
} Pass;

typedef float Four __attribute__((vector_size(16)));

/* Sums of one image row, which single precision holds well enough. */
typedef struct {
    Four halves[6][2];
    float cost;
} RowSums;

/* Completes `residual`, which has its points, and adds it. */
static inline void add_residual(const Pass *pass, RowSums *sums, DcResidual residual, DcPoint slope,
                                float value, float variance)
{
    residual.slope = slope;
    residual.value = value;
    residual.weight = 1 / (variance + value * value * (1 / MAX_COST));
    if (pass->visit) {
        DcResidual copy = residual; /* lets the original stay in registers */
        pass->visit(&copy, pass->data);
        return;
    }
    sums->cost += residual.weight * value * value;
    DcPoint turn = dc_point_cross(residual.moved, slope);
    const float row[6] = {turn.x, turn.y, turn.z, slope.x, slope.y, slope.z};
    Four left = (Four){turn.x, turn.y, turn.z, slope.x} * residual.weight;
    Four right = (Four){slope.y, slope.z, value, 0} * residual.weight;
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++) {
        sums->halves[i][0] += left * row[i];
        sums->halves[i][1] += right * row[i];
    }
}

static inline DcShade mix_shades(DcShade a, DcShade b, float share)
{
    return (DcShade){a.grey + share * (b.grey - a.grey), a.dx + share * (b.dx - a.dx),
                     a.dy + share * (b.dy - a.dy)};
}

static inline void add_appearance(const Pass *pass, DcResidual pair, float u, float v, float grey,
                                  RowSums *row, GreySums *sums)
{
    const DcSensor *sensor = &pass->target->sensor;
    int x = (int)u, y = (int)v;
    const DcShade *above = &pass->target->shades[y * sensor->width + x], *below = above + sensor->width;
    DcShade shade = mix_shades(mix_shades(above[0], above[1], u - (float)x),
                               mix_shades(below[0], below[1], u - (float)x), v - (float)y);
    sums->count++;
    sums->source += grey;
    sums->target += shade.grey;
    sums->source_squared += grey * grey;
    sums->target_squared += shade.grey * shade.grey;
    sums->product += grey * shade.grey;

    DcPoint p = pair.moved;
    float inverse = 1 / p.z;
    DcPoint slope = {shade.dx * sensor->fx * inverse, shade.dy * sensor->fy * inverse, 0};
    slope.z = -(slope.x * p.x + slope.y * p.y) * inverse;
    float variance =
        GREY_NOISE * GREY_NOISE + GREY_SHIFT * GREY_SHIFT * (shade.dx * shade.dx + shade.dy * shade.dy);
    add_residual(pass, row, pair, slope, shade.grey - pass->exposure.gain * grey - pass->exposure.bias,
                 variance);
}

static inline void add_point(const Pass *pass, int index, RowSums *row, Sums *sums)
{
    const DcSensor *sensor = &pass->target->sensor;
    const DcOrientedPoint *from = &pass->source->points[index];
    if (from->point.z == 0)
        return;
    sums->points++;
    sums->depth += from->point.z;
    DcPoint p = dc_motion_apply(&pass->motion, from->point);
    float u, v;
    if (!dc_sensor_project(sensor, p, &u, &v) ||
        !(u >= 1 && v >= 1 && u < (float)sensor->width - 2 && v < (float)sensor->height - 2))
        return;
    const DcOrientedPoint *to = &pass->target->points[(int)(v + 0.5f) * sensor->width + (int)(u + 0.5f)];
    if (to->point.z == 0)
        return;
    sums->landed++;
    DcPoint gap = dc_point_sub(p, to->point);
    float deviation = dc_depth_noise(MAX(from->point.z, to->point.z)) + pass->slack;
    if (fabsf(gap.z) > GATE * deviation + 2 * p.z / sensor->fx)
        return;
    float distance = dc_point_dot(gap, to->normal);
    sums->agreed += fabsf(distance) < dc_depth_tolerance(p.z);
    DcResidual pair = {.source = from->point, .target = to->point, .moved = p};
    if (dc_point_dot(dc_motion_turn(&pass->motion, from->normal), to->normal) > 0.6f)
        add_residual(pass, row, pair, to->normal, distance, deviation * deviation);
    add_appearance(pass, pair, u, v, pass->source->shades[index].grey, row, &sums->grey);
}

static Sums sum_residuals(const Pass *pass, int step)
{
    Sums sums = {0};
    const DcSensor *sensor = &pass->source->sensor;
    for (int y = 0; y < sensor->height; y++) {
        RowSums row = {0};
        for (int x = y % step; x < sensor->width; x += step)
            add_point(pass, y * sensor->width + x, &row, &sums);
        sums.cost += row.cost;
        for (int i = 0; i < 6; i++)
            for (int j = 0; j < 8; j++)
                sums.normal[i][j] += row.halves[i][j / 4][j % 4];
    }
    return sums;
}

/* Matches the mean and spread of the source's brightness to the target's. Returns their correlation. */
static double fit_exposure(const GreySums *sums, DcExposure *exposure)
{
    double source = sums->source / sums->count, target = sums->target / sums->count;
    double source_variance = sums->source_squared / sums->count - source * source + BLANK_VARIANCE;
    double target_variance = sums->target_squared / sums->count - target * target + BLANK_VARIANCE;
    double gain = sqrt(target_variance / source_variance);
    *exposure = (DcExposure){(float)gain, (float)(target - gain * source)};
    return (sums->product / sums->count - source * target + BLANK_VARIANCE) /
           sqrt(source_variance * target_variance);
}

DcPose dc_pose_nudge(DcPose pose, const double step[6])
{
    DcPose small = {dc_rotation_from_vector((DcVec3){step[0], step[1], step[2]}),
                    {step[3], step[4], step[5]}};
    return dc_pose_compose(small, pose);
}

/* Returns the length of the step, or -1 if there is none. */
static double take_step(const Sums *sums, DcPose *pose)
{
    double matrix[6][6], step[6], squared = 0;
    for (int i = 0; i < 6; i++) {
        memcpy(matrix[i], sums->normal[i], sizeof matrix[i]);
        step[i] = -sums->normal[i][6];
    }
    if (sums->grey.count < MIN_POINTS || !dc_cholesky_solve(6, &matrix[0][0], step))
        return -1;
    *pose = dc_pose_nudge(*pose, step);
    for (int i = 0; i < 6; i++)
        squared += step[i] * step[i];
    return sqrt(squared);
}

static Pass pass_at(const DcView *target, const DcView *source, const DcAlignment *alignment, int level)
{
    return (Pass){&target->levels[level], &source->levels[level], dc_motion_of(alignment->pose),
                  alignment->exposure,    schedule[level].slack,  .visit = NULL};
}

/* A point that was too far off to be used costs the most that a residual can. */
static double mean_cost(const Sums *sums)
{
    return (sums->cost + MAX_COST * (sums->landed - sums->grey.count)) / sums->landed;
}

/* How the mean cost rises along the motion that the views determine least. It is tried out, because in the
 * normal equations noise passes for detail. Shifts are in units of the scene's depth, to compare with turns.
 */
static double measure_firmness(const DcView *target, const DcView *source, const DcAlignment *alignment)
{
    Pass pass = pass_at(target, source, alignment, DC_VIEW_LEVELS - 1);
    Sums at_rest = sum_residuals(&pass, 1);
    double depth = at_rest.depth / at_rest.points, matrix[6][6], values[6], vectors[6][6];
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            matrix[i][j] = at_rest.normal[MAX(i, j)][MIN(i, j)] * (i < 3 ? 1 : depth) * (j < 3 ? 1 : depth);
    dc_symmetric_eigen(6, &matrix[0][0], values, &vectors[0][0]);
    double rise = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        double step[6];
        for (int i = 0; i < 6; i++)
            step[i] = sign * PROBE * vectors[0][i] * (i < 3 ? 1 : depth);
        pass.motion = dc_motion_of(dc_pose_nudge(alignment->pose, step));
        Sums moved = sum_residuals(&pass, 1);
        rise += (mean_cost(&moved) - mean_cost(&at_rest)) / 2;
    }
    return rise / (PROBE * PROBE);
}

static bool align_from_level(const DcView *target, const DcView *source, int coarsest, DcAlignment *alignment)
{
    Sums sums = {0};
    for (int level = coarsest; level >= 0; level--) {
        for (int iteration = 0; iteration < schedule[level].iterations; iteration++) {
            Pass pass = pass_at(target, source, alignment, level);
            sums = sum_residuals(&pass, schedule[level].step);
            double moved = take_step(&sums, &alignment->pose);
            if (moved < 0)
                return false;
            alignment->correlation = fit_exposure(&sums.grey, &alignment->exposure);
            if (moved < SETTLED * (1 << level))
                break;
        }
    }
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            alignment->information[i][j] = sums.normal[MAX(i, j)][MIN(i, j)] / sums.points;
    alignment->overlap = (double)sums.agreed / sums.points;
    alignment->agreement = (double)sums.agreed / sums.landed;
    return alignment->overlap >= MIN_OVERLAP && alignment->agreement >= MIN_AGREEMENT &&
           alignment->correlation >= MIN_CORRELATION;
}

bool dc_align(const DcView *target, const DcView *source, DcPose guess, DcAlignment *alignment)
{
    *alignment =
        (DcAlignment){.exposure = {1, 0}, .pose = {dc_rotation_nearest(guess.rotation), guess.translation}};
    if (!align_from_level(target, source, DC_VIEW_LEVELS - 1, alignment))
        return false;
    DcPose moved = dc_pose_between(guess, alignment->pose);
    bool has_wandered = dc_vec3_length(moved.translation) + dc_rotation_angle(moved.rotation) > WANDER;
    if (has_wandered && MIN(alignment->agreement, alignment->correlation) < CONVINCING)
        return false;
    return measure_firmness(target, source, alignment) >= MIN_FIRMNESS;
}

bool dc_align_refine(const DcView *target, const DcView *source, DcAlignment *alignment)
{
    DcAlignment refined = *alignment;
    if (!align_from_level(target, source, 1, &refined))
        return false;
    *alignment = refined;
    return true;
}

void dc_align_visit(const DcView *target, const DcView *source, const DcAlignment *alignment,
                    DcResidualVisitor *visit, void *data)
{
    Pass pass = pass_at(target, source, alignment, 0);
    pass.visit = visit;
    pass.data = data;
    sum_residuals(&pass, 3);
}
