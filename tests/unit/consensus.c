/* Both methods on small cases with known answers, and their properties on seeded random crowds. */
#include "consensus/compare.h"
#include "lib/core/parallel.h"
#include "lib/core/random.h"
#include "tests/support/support.h"

enum { CUP, BOWL, CHAIR, NONE = DC_CROWD_NOTHING };
enum { WORKERS = 12, PER_HIT = 5, MAX_OBJECTS = 4, ROOM = 64 };

#define NOTHING_BY(id) \
    { \
        .class_id = NONE, .worker = (id) \
    }
#define HIT(...) \
    ((DcCrowdHit){.votes = (DcCrowdVote[]){__VA_ARGS__}, \
                  .count = sizeof((DcCrowdVote[]){__VA_ARGS__}) / sizeof(DcCrowdVote)})

static void assert_box(DcBox box, DcBox expected)
{
    g_assert_cmpmem(&box, sizeof box, &expected, sizeof expected);
}

static size_t kept(DcCrowdHit hit, const DcCrowdModel *model)
{
    g_autoptr(DcMerged) merged = dc_consensus_merge(&hit, model);
    return merged->kept;
}

static DcMergedBox only_box(DcCrowdHit hit, const DcCrowdModel *model)
{
    g_autoptr(DcMerged) merged = dc_consensus_merge(&hit, model);
    g_assert_cmpuint(merged->kept, ==, 1);
    return merged->boxes[0];
}

static void test_rule(void)
{
    g_assert_cmpuint(kept(HIT({{0, 0, 100, 1}, CUP, 1}, {{0, 0, 30, 1}, CUP, 2}), NULL), ==, 1);
    g_assert_cmpuint(kept(HIT({{0, 0, 100, 1}, CUP, 1}, {{0, 0, 29.99, 1}, CUP, 2}), NULL), ==, 0);
    g_assert_cmpuint(kept(HIT({{0, 0, 9, 9}, CUP, 1}, {{0, 0, 9, 9}, BOWL, 2}), NULL), ==, 0);
    g_assert_cmpuint(kept((DcCrowdHit){0}, NULL), ==, 0);

    /* The larger of two, the earlier of equals, the most central of three. */
    assert_box(only_box(HIT({{0, 0, 9, 9}, CUP, 1}, {{0, 0, 10, 9}, CUP, 2}), NULL).box,
               (DcBox){0, 0, 10, 9});
    assert_box(only_box(HIT({{1, 0, 10, 9}, CUP, 2}, {{0, 0, 9, 9}, CUP, 1}), NULL).box,
               (DcBox){1, 0, 10, 9});
    DcMergedBox box = only_box(
        HIT({{0, 0, 12, 9}, CUP, 1}, {{2, 0, 13, 9}, CUP, 2}, {{4, 0, 16, 9}, CUP, 3}, NOTHING_BY(4)), NULL);
    assert_box(box.box, (DcBox){2, 0, 13, 9});
    g_assert_cmpint(box.support, ==, 3);
    g_assert_cmpfloat(box.confidence, ==, 0.75);

    /* A million times this intersection does not fit 64 bits. */
    g_assert_cmpuint(kept(HIT({{-1e6, -1e6, 1e6, 1e6}, CUP, 1}, {{-1e6, 0, 1e6, 1e6}, CUP, 2}), NULL), ==, 1);
}

static void test_disagreement(void)
{
    g_autoptr(DcMerged) same = dc_consensus_merge(&HIT({{0, 0, 9, 9}, CUP, 1}, {{0, 0, 9, 9}, CUP, 2}), NULL);
    g_autoptr(DcMerged) half = dc_consensus_merge(&HIT({{0, 0, 8, 9}, CUP, 1}, {{0, 0, 4, 9}, CUP, 2}), NULL);
    g_autoptr(DcMerged) lone = dc_consensus_merge(&HIT({{0, 0, 9, 9}, CUP, 1}, NOTHING_BY(2)), NULL);
    g_assert_cmpfloat(same->disagreement, ==, 0);
    g_assert_cmpfloat(half->disagreement, ==, 0.5);
    g_assert_cmpfloat(lone->disagreement, ==, 1);
}

static void test_match(void)
{
    /* Taking the best overlap first would leave the second gold box without a partner. */
    DcCrowdVote gold[] = {{{2, 0, 12, 1}, CUP, 0}, {{5, 0, 15, 1}, CUP, 0}, {{0, 0, 10, 1}, BOWL, 0}};
    DcCrowdVote drawn[] = {{{3, 0, 13, 1}, CUP, 0}, NOTHING_BY(0), {{0, 0, 10, 1}, CUP, 0}};
    int gold_of_box[3];
    DcCrowdScore score = dc_crowd_match(drawn, 3, gold, 3, 0.5, gold_of_box);
    g_assert_cmpmem(gold_of_box, sizeof gold_of_box, ((int[]){1, NONE, 0}), sizeof gold_of_box);
    g_assert_cmpfloat(dc_crowd_f1(score), ==, 0.8);
    g_assert_cmpfloat(dc_crowd_f1(dc_crowd_match(NULL, 0, NULL, 0, 0.5, NULL)), ==, 1);
}

/* Workers 0 to 3 draw `offset` pixels too far right, with one of noise; worker 4 has six of noise; worker 5
 * is a further five to the right; worker 6 misses half; worker 7 calls most cups bowls. With `spam`, workers
 * 8 to 10 box the whole image and worker 11 draws nothing. */
typedef struct {
    double offset;
    bool spam;
} Habits;

typedef struct {
    DcCrowdHit *hits;
    DcCrowdVote *votes;
    size_t count;
} Crowd;

static void crowd_clear(Crowd *crowd)
{
    g_free(crowd->hits);
    g_free(crowd->votes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Crowd, crowd_clear)

static void answer(DcCrowdHit *hit, DcCrowdVote *votes, int worker, Habits habits, DcRandom *random)
{
    size_t before = hit->count;
    bool spams = habits.spam && worker >= 8;
    if (spams && worker < 11)
        votes[hit->count++] = (DcCrowdVote){{0, 0, 640, 480}, CHAIR, worker};
    for (size_t g = 0; g < hit->gold_count && !spams; g++) {
        if (worker == 6 && dc_random_below(random, 2))
            continue;
        DcCrowdVote *vote = &votes[hit->count++];
        *vote = (DcCrowdVote){hit->gold[g].box, hit->gold[g].class_id, worker};
        if (worker == 7 && vote->class_id == CUP && dc_random_below(random, 4))
            vote->class_id = BOWL;
        double *edges[] = {&vote->box.x_min, &vote->box.y_min, &vote->box.x_max, &vote->box.y_max};
        for (int e = 0; e < 4; e++) {
            double shift = e % 2 ? 0 : habits.offset + 5 * (worker == 5);
            *edges[e] = rint(4 * (*edges[e] + shift + (worker == 4 ? 6 : 1) * dc_random_normal(random))) / 4;
        }
    }
    if (hit->count == before)
        votes[hit->count++] = (DcCrowdVote){.class_id = NONE, .worker = worker};
}

static Crowd make_crowd(size_t count, Habits habits)
{
    DcRandom random = {1};
    Crowd crowd = {g_new(DcCrowdHit, count), g_new(DcCrowdVote, count * ROOM), count};
    for (size_t h = 0; h < count; h++) {
        DcCrowdVote *gold = crowd.votes + h * ROOM, *votes = gold + MAX_OBJECTS;
        DcCrowdHit *hit = &crowd.hits[h];
        *hit = (DcCrowdHit){votes, 0, false, gold, dc_random_below(&random, MAX_OBJECTS + 1), 640, 480};
        for (size_t g = 0; g < hit->gold_count; g++) {
            double x = 30 + 140 * (double)g, y = dc_random_uniform(&random, 30, 300);
            DcBox box = {x, y, x + dc_random_uniform(&random, 80, 120),
                         y + dc_random_uniform(&random, 80, 120)};
            gold[g] = (DcCrowdVote){box, (int)dc_random_below(&random, 3), 0};
        }
        for (int asked = 0, worker = 0; asked < PER_HIT; worker++) {
            if (dc_random_below(&random, WORKERS - worker) < (uint64_t)(PER_HIT - asked)) {
                answer(hit, votes, worker, habits, &random);
                asked++;
            }
        }
    }
    return crowd;
}

static DcGoldScore score_crowd(const Crowd *crowd, const DcCrowdModel *model)
{
    DcGoldScore score = {0};
    for (size_t h = 0; h < crowd->count; h++)
        dc_gold_score_add(&score, dc_gold_score(&crowd->hits[h], model));
    return score;
}

static GPtrArray *merge_crowd(const Crowd *crowd, bool learned)
{
    g_autoptr(DcCrowdModel) model = learned ? dc_crowd_model_fit(crowd->hits, crowd->count) : NULL;
    return dc_consensus_merge_all(crowd->hits, crowd->count, model);
}

static void assert_scaled(const GPtrArray *before, const GPtrArray *after, double factor)
{
    for (guint h = 0; h < before->len; h++) {
        const DcMerged *a = before->pdata[h], *b = after->pdata[h];
        g_assert_cmpuint(a->kept, ==, b->kept);
        for (size_t i = 0; i < a->kept; i++) {
            DcBox box = a->boxes[i].box;
            assert_box(b->boxes[i].box, (DcBox){factor * box.x_min, factor * box.y_min, factor * box.x_max,
                                                factor * box.y_max});
            g_assert_cmpfloat(a->boxes[i].confidence, ==, b->boxes[i].confidence);
        }
    }
}

static void test_names_and_threads_change_nothing(gconstpointer learned)
{
    g_auto(Crowd) crowd = make_crowd(600, (Habits){.spam = true});
    dc_threads_set(1);
    g_autoptr(GPtrArray) before = merge_crowd(&crowd, learned);
    for (size_t v = 0; v < crowd.count * ROOM; v++) {
        if (v % ROOM >= MAX_OBJECTS && v % ROOM < MAX_OBJECTS + crowd.hits[v / ROOM].count)
            crowd.votes[v].worker = G_MAXINT - 1000 * crowd.votes[v].worker;
    }
    dc_threads_set(3);
    g_autoptr(GPtrArray) after = merge_crowd(&crowd, learned);
    assert_scaled(before, after, 1);
}

static void test_doubling(void)
{
    g_auto(Crowd) crowd = make_crowd(200, (Habits){0});
    g_autoptr(GPtrArray) before = merge_crowd(&crowd, false);
    for (size_t h = 0; h < crowd.count; h++) {
        for (size_t v = 0; v < crowd.hits[h].count; v++) {
            DcBox *box = &crowd.votes[h * ROOM + MAX_OBJECTS + v].box;
            *box = (DcBox){2 * box->x_min, 2 * box->y_min, 2 * box->x_max, 2 * box->y_max};
        }
    }
    g_autoptr(GPtrArray) after = merge_crowd(&crowd, false);
    assert_scaled(before, after, 2);
}

static DcCrowdModel *trained_model(bool learned)
{
    g_auto(Crowd) crowd = make_crowd(300, (Habits){0});
    return learned ? dc_crowd_model_fit(crowd.hits, crowd.count) : NULL;
}

static void test_one_worker_is_not_enough(gconstpointer learned)
{
    g_autoptr(DcCrowdModel) model = trained_model(learned);
    g_assert_cmpuint(kept(HIT({{0, 0, 90, 90}, CUP, 0}), model), ==, 0);
    g_assert_cmpuint(kept(HIT({{0, 0, 90, 90}, CUP, 0}, {{0, 0, 90, 90}, CUP, 0}, NOTHING_BY(6)), model), ==,
                     0);
}

static void test_neighbours_stay_apart(gconstpointer learned)
{
    g_autoptr(DcCrowdModel) model = trained_model(learned);
    DcRandom random = {2};
    for (int gap = 15; gap < 100; gap += 7) {
        DcCrowdVote votes[12];
        for (int v = 0; v < 12; v++) {
            double x = 50 + gap * (v % 3) + dc_random_uniform(&random, -2, 2);
            votes[v] = (DcCrowdVote){{x, 50, x + 100, 150}, CHAIR, v / 3};
        }
        g_autoptr(DcMerged) merged = dc_consensus_merge(&(DcCrowdHit){votes, .count = 12}, model);
        g_assert_cmpuint(merged->kept, ==, 3);
        for (int b = 0; b < 3; b++)
            g_assert_cmpfloat_with_epsilon(merged->boxes[b].box.x_min, 50 + gap * b, 4);
    }
}

static void test_flood(gconstpointer learned)
{
    enum { FLOOD = 1000 };
    g_autofree DcCrowdVote *votes = g_new(DcCrowdVote, FLOOD + 4);
    for (int v = 0; v < FLOOD + 4; v++) {
        double x = v < FLOOD ? 100 + v % 40 : 120, y = v < FLOOD ? 100 + v / 40.0 : 110;
        votes[v] = (DcCrowdVote){{x, y, x + 100, y + 100}, CUP, v < FLOOD ? 0 : v};
    }
    DcCrowdHit hit = {votes, .count = FLOOD + 4};
    g_autoptr(DcCrowdModel) model = learned ? dc_crowd_model_fit(&hit, 1) : NULL;
    g_assert_cmpfloat(dc_box_iou(only_box(hit, model).box, (DcBox){120, 110, 220, 210}), >, 0.95);
}

/* Tiny, huge and stacked boxes, few or many: each result is a real box that two workers stand behind. */
static void test_odd_votes(gconstpointer learned)
{
    DcRandom random = {3};
    for (int round = 0; round < 150; round++) {
        DcCrowdVote votes[150];
        DcCrowdHit hit = {votes, dc_random_below(&random, round % 10 ? 12 : 150), .has_gold = round % 3 == 0,
                          .gold = votes};
        hit.gold_count = hit.count / 4;
        double scale = pow(10, (double)dc_random_below(&random, 8) - 2);
        for (size_t v = 0; v < hit.count; v++) {
            double x = scale * (double)dc_random_below(&random, 3), y = x / 2;
            votes[v] = (DcCrowdVote){{x, y, x + scale * (double)(1 + dc_random_below(&random, 3)), y + scale},
                                     (int)dc_random_below(&random, 3),
                                     (int)dc_random_below(&random, round / 2 + 1)};
        }
        g_autoptr(DcCrowdModel) model = learned ? dc_crowd_model_fit(&hit, round % 2) : NULL;
        g_autoptr(DcMerged) merged = dc_consensus_merge(&hit, model);
        g_assert_true(merged->doubt >= -1e-5 && merged->doubt < 1000);
        for (const DcMergedBox *box = merged->boxes; box < merged->boxes + merged->count; box++) {
            g_assert_true(box->box.x_min >= 0 && box->box.x_min < box->box.x_max &&
                          box->box.y_min < box->box.y_max);
            g_assert_true(box->confidence >= 0 && box->confidence <= 1);
            g_assert_true(box >= merged->boxes + merged->kept || box->support > 1);
        }
        for (size_t a = 0; a < hit.count; a++) {
            for (size_t b = 0; b < a; b++)
                g_assert_false(votes[a].worker == votes[b].worker &&
                               merged->box_of_vote[a] == merged->box_of_vote[b]);
        }
    }
}

static void test_traits(void)
{
    g_autoptr(DcCrowdModel) model = trained_model(true);
    g_assert_cmpfloat_with_epsilon(dc_crowd_model_worker(model, 0).bias[0], 0, 0.8);
    g_assert_cmpfloat_with_epsilon(dc_crowd_model_worker(model, 5).bias[0], 5, 0.8);
    g_assert_cmpfloat_with_epsilon(dc_crowd_model_worker(model, 5).bias[1], 0, 0.8);
    g_assert_cmpfloat_with_epsilon(dc_crowd_model_worker(model, 0).spread, 1, 0.3);
    g_assert_cmpfloat_with_epsilon(dc_crowd_model_worker(model, 4).spread, 6, 1.5);
    g_assert_cmpfloat_with_epsilon(dc_crowd_model_worker(model, 6).miss_rate, 0.5, 0.08);
    g_assert_cmpfloat(dc_crowd_model_worker(model, 0).miss_rate, <, 0.05);

    /* The precise worker outweighs the sloppy one, and the careful one settles the class. */
    DcMergedBox box = only_box(HIT({{108, 100, 208, 200}, CUP, 4}, {{100, 100, 200, 200}, CUP, 0}), model);
    g_assert_cmpfloat_with_epsilon(box.box.x_min, 100, 1.5);
    box = only_box(HIT({{100, 100, 200, 200}, BOWL, 7}, {{100, 100, 200, 200}, CUP, 0}), model);
    g_assert_cmpint(box.class_id, ==, CUP);
}

static void test_untaught_model(void)
{
    g_autoptr(DcCrowdModel) model = dc_crowd_model_fit(NULL, 0);
    DcMergedBox box = only_box(HIT({{10, 10, 110, 110}, CUP, 1}, {{14, 14, 114, 114}, CUP, 2}), model);
    assert_box(box.box, (DcBox){12, 12, 112, 112});
    box = only_box(HIT({{9, 9, 99, 99}, BOWL, 1}, {{9, 9, 99, 99}, CUP, 2}, {{9, 9, 99, 99}, CUP, 3}), model);
    g_assert_cmpint(box.class_id, ==, CUP);
    for (int side = 1; side < 40; side++) {
        DcBox small = {9, 9, 9 + side, 9 + side};
        assert_box(only_box(HIT({small, CUP, 1}, {small, CUP, 2}), model).box, small);
    }
    /* One wild edge in five barely pulls. */
    box = only_box(HIT({{9, 9, 99, 99}, CUP, 1}, {{9, 9, 99, 99}, CUP, 2}, {{9, 9, 99, 99}, CUP, 3},
                       {{9, 9, 99, 99}, CUP, 4}, {{9, 9, 199, 99}, CUP, 5}),
                   model);
    g_assert_cmpfloat(box.box.x_max, <, 104);
}

static void test_spammers(void)
{
    g_auto(Crowd) crowd = make_crowd(300, (Habits){.spam = true});
    g_autoptr(DcCrowdModel) model = dc_crowd_model_fit(crowd.hits, crowd.count);
    DcCrowdScore rule = score_crowd(&crowd, NULL).loose, learned = score_crowd(&crowd, model).loose;
    g_assert_cmpuint(rule.drawn - rule.matched, >, 80);
    g_assert_cmpuint(learned.drawn - learned.matched, <, 5);
    g_assert_cmpuint(learned.matched, >=, rule.matched);
    g_assert_cmpfloat_with_epsilon(dc_crowd_model_worker(model, 8).false_boxes, 1, 0.1);
}

static void test_gold_teaches_the_offset(void)
{
    g_auto(Crowd) crowd = make_crowd(200, (Habits){.offset = 14});
    g_autoptr(DcCrowdModel) blind = dc_crowd_model_fit(crowd.hits, crowd.count);
    g_assert_cmpfloat(dc_crowd_f1(score_crowd(&crowd, blind).strict), <, 0.5);
    for (size_t h = 0; h < 10; h++)
        crowd.hits[h].has_gold = true;
    g_autoptr(DcCrowdModel) taught = dc_crowd_model_fit(crowd.hits, crowd.count);
    double offset[4];
    dc_crowd_model_offset(taught, offset);
    g_assert_cmpfloat_with_epsilon(offset[0], -14, 3);
    g_assert_cmpfloat_with_epsilon(offset[1], 0, 1);
    g_assert_cmpfloat(dc_crowd_f1(score_crowd(&crowd, taught).strict), >, 0.97);
}

static bool wants_worker(DcCrowdHit hit, const DcCrowdModel *model, int max_workers)
{
    g_autoptr(DcMerged) merged = dc_consensus_merge(&hit, model);
    return dc_stop_wants_worker((DcStopRule){max_workers, DC_STOP_DEFAULT_DOUBT}, merged);
}

static void test_stopping(void)
{
    g_auto(Crowd) crowd = make_crowd(300, (Habits){.spam = true});
    g_autoptr(DcCrowdModel) model = dc_crowd_model_fit(crowd.hits, crowd.count);
    g_assert_false(wants_worker(HIT(NOTHING_BY(0), NOTHING_BY(1)), model, 5));
    g_assert_false(wants_worker(HIT({{9, 9, 99, 99}, CUP, 0}, {{9, 9, 99, 99}, CUP, 1}), model, 5));
    g_assert_true(wants_worker(HIT(NOTHING_BY(0)), model, 5));
    g_assert_true(wants_worker(HIT({{9, 9, 99, 99}, CUP, 0}, NOTHING_BY(6)), model, 5));
    g_assert_false(wants_worker(HIT({{9, 9, 99, 99}, CUP, 0}, NOTHING_BY(6)), model, 2));
    /* Two spammers have told us nothing. */
    g_assert_true(wants_worker(HIT({{0, 0, 640, 480}, CHAIR, 8}, NOTHING_BY(11)), model, 5));
}

static void test_limits(void)
{
    g_autoptr(GError) error = NULL;
    g_assert_false(dc_consensus_check(&HIT({{0, 0, 2e6, 1}, CUP, 1}), &error));
    dc_assert_error_says(&error, "reaches past");

    g_autofree DcCrowdVote *votes = g_new0(DcCrowdVote, DC_CROWD_MAX_VOTES + 1);
    g_assert_false(dc_consensus_check(&(DcCrowdHit){votes, .count = DC_CROWD_MAX_VOTES + 1}, &error));
    dc_assert_error_says(&error, "at most 50000");
    for (int v = 0; v <= DC_CROWD_MAX_WORKERS; v++)
        votes[v] = (DcCrowdVote){{v, 0, v + 1, 1}, CUP, v};
    g_assert_true(dc_consensus_check(&(DcCrowdHit){votes, .count = DC_CROWD_MAX_WORKERS}, &error));
    g_assert_false(dc_consensus_check(&(DcCrowdHit){votes, .count = DC_CROWD_MAX_WORKERS + 1}, &error));
    dc_assert_error_says(&error, "4097 workers");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rule/steps", test_rule);
    g_test_add_func("/rule/disagreement", test_disagreement);
    g_test_add_func("/rule/doubling", test_doubling);
    g_test_add_func("/match", test_match);
    g_test_add_func("/limits", test_limits);
    g_test_add_func("/learned/traits", test_traits);
    g_test_add_func("/learned/untaught", test_untaught_model);
    g_test_add_func("/learned/spammers", test_spammers);
    g_test_add_func("/learned/gold", test_gold_teaches_the_offset);
    g_test_add_func("/learned/stopping", test_stopping);

    const struct {
        const char *name;
        GTestDataFunc run;
    } properties[] = {
        {"names", test_names_and_threads_change_nothing},
        {"one-worker", test_one_worker_is_not_enough},
        {"neighbours", test_neighbours_stay_apart},
        {"flood", test_flood},
        {"odd-votes", test_odd_votes},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(properties); i++) {
        g_autofree char *path = g_strdup_printf("/%s/%s", i % 2 ? "learned" : "rule", properties[i / 2].name);
        g_test_add_data_func(path, GSIZE_TO_POINTER(i % 2), properties[i / 2].run);
    }
    return g_test_run();
}
