#include "collector/capture/hints.h"
#include "collector/device/pairing.h"
#include "collector/upload/link.h"
#include "lib/image/codec.h"
#include "tests/support/support.h"

#include <math.h>
#include <string.h>

typedef struct {
    char kind; /* 'd' or 'r' */
    uint32_t timestamp;
} Arrival;

static void collect(DcFrame *frame, void *frames)
{
    g_ptr_array_add(frames, frame);
}

/* Each image is two pixels that hold its place among the arrivals. */
static GPtrArray *pair_up(const GArray *arrivals, uint32_t clock_offset)
{
    GPtrArray *frames = g_ptr_array_new_with_free_func((GDestroyNotify)dc_frame_unref);
    g_autoptr(DcPairing) pairing = dc_pairing_new(collect, frames);
    for (guint i = 0; i < arrivals->len; i++) {
        Arrival arrival = g_array_index(arrivals, Arrival, i);
        if (arrival.kind == 'd') {
            DcDepth *raw = dc_depth_new(2, 1);
            memcpy(raw->mm, &i, sizeof i);
            dc_pairing_add_depth(pairing, raw, arrival.timestamp + clock_offset);
        } else {
            DcImage *color = dc_image_new(2, 1, 3);
            memcpy(color->pixels, &i, sizeof i);
            dc_pairing_add_color(pairing, color, arrival.timestamp + clock_offset);
        }
    }
    dc_pairing_flush(pairing);
    return frames;
}

static Arrival arrival_of(const GArray *arrivals, const void *pixels)
{
    guint index;
    memcpy(&index, pixels, sizeof index);
    return g_array_index(arrivals, Arrival, index);
}

static int nearest_color_ticks(const GArray *arrivals, uint32_t timestamp)
{
    int nearest = G_MAXINT;
    for (guint i = 0; i < arrivals->len; i++)
        if (g_array_index(arrivals, Arrival, i).kind == 'r')
            nearest = MIN(nearest, ABS((int32_t)(g_array_index(arrivals, Arrival, i).timestamp - timestamp)));
    return nearest;
}

/* Against trying every colour frame, with the clock wrapping somewhere in the middle. */
static void assert_pairs_are_nearest(const GArray *arrivals)
{
    uint32_t wrap_at =
        g_array_index(arrivals, Arrival, g_test_rand_int_range(50, (int)arrivals->len - 50)).timestamp;
    g_autoptr(GPtrArray) frames = pair_up(arrivals, -wrap_at);
    guint pairable = 0;
    for (guint i = 0; i < arrivals->len; i++) {
        Arrival arrival = g_array_index(arrivals, Arrival, i);
        pairable += arrival.kind == 'd' &&
                    nearest_color_ticks(arrivals, arrival.timestamp) <= 0.6 * DC_KINECT_DEPTH_PERIOD;
    }
    g_assert_cmpuint(frames->len, ==, pairable);
    const DcFrame *first = frames->pdata[0];
    for (guint i = 0; i < frames->len; i++) {
        const DcFrame *frame = frames->pdata[i];
        uint32_t depth = arrival_of(arrivals, frame->raw->mm).timestamp;
        int lag = (int32_t)(arrival_of(arrivals, frame->color->pixels).timestamp - depth);
        double elapsed = (uint32_t)(depth - arrival_of(arrivals, first->raw->mm).timestamp);
        g_assert_cmpint(ABS(lag), ==, nearest_color_ticks(arrivals, depth));
        g_assert_cmpfloat_with_epsilon(frame->color_lag, lag / 60e6, 1e-9);
        g_assert_cmpfloat_with_epsilon(frame->time - first->time, elapsed / 60e6, 1e-9);
        g_assert_cmpint(frame->number - first->number, ==, lround(elapsed / DC_KINECT_DEPTH_PERIOD));
    }
}

static void test_pairs_real_timestamps(void)
{
    g_autofree char *path = dc_test_data("capture/dump-lab/expected/timing-full.txt");
    if (!path)
        return;
    g_autofree char *text = dc_file_read_text(path, 1 << 20, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GArray) arrivals = g_array_new(FALSE, FALSE, sizeof(Arrival));
    for (char **line = lines; *line; line++)
        if (**line == 'd' || **line == 'r')
            g_array_append_val(arrivals,
                               ((Arrival){**line, (uint32_t)strtoul(strrchr(*line, '-') + 1, NULL, 10)}));
    g_assert_cmpuint(arrivals->len, ==, 386 + 384);
    assert_pairs_are_nearest(arrivals);
}

/* Long enough for the streams to drift through every phase. */
static void test_pairs_despite_drift_delay_and_loss(void)
{
    for (int round = 0; round < 4; round++) {
        g_autoptr(GArray) arrivals = g_array_new(FALSE, FALSE, sizeof(Arrival));
        double depth = 0, color = g_test_rand_double_range(0, 2e6), loss = round * 0.03;
        while (fmax(depth, color) < 2.14e9) {
            bool is_depth = depth + g_test_rand_double_range(-2.5e6, 2.5e6) < color;
            if (g_test_rand_double() >= loss)
                g_array_append_val(arrivals,
                                   ((Arrival){is_depth ? 'd' : 'r', (uint32_t)(is_depth ? depth : color)}));
            *(is_depth ? &depth : &color) += is_depth ? 2002155 : 2000287.5;
        }
        assert_pairs_are_nearest(arrivals);
    }
}

static DcImage *load_real(const char *name)
{
    g_autofree char *path = dc_test_data(name);
    return path ? dc_image_load(path, 3, NULL) : NULL;
}

static DcView judge(const DcImage *color, uint16_t top_mm)
{
    g_autoptr(DcDepth) depth = dc_depth_new(color->width, color->height);
    for (int i = 0; i < color->width * color->height; i++)
        depth->mm[i] = i < color->width * color->height / 2 ? top_mm : 2000;
    return dc_view_judge(color, depth);
}

static void test_hints(void)
{
    g_autoptr(DcImage) still = load_real("scenes/color/nyu_0003.jpg");
    if (!still)
        return;
    g_autoptr(DcImage) shaken = load_real("video/desk-turn/color/000072.jpg");
    g_autoptr(DcImage) other = load_real("scenes/color/nyu_0004.jpg"), dim = dc_image_copy(still);
    for (int i = 0; i < dim->width * dim->height * 3; i++)
        dim->pixels[i] /= 5;
    DcView view = judge(still, 1500), dim_view = judge(dim, 1500), other_view = judge(other, 1500);
    g_assert_cmpuint(view.hints, ==, 0);
    g_assert_cmpuint(judge(shaken, 1500).hints, ==, DC_HINT_BLUR);
    g_assert_cmpuint(judge(still, 520).hints, ==, DC_HINT_TOO_CLOSE);
    g_assert_cmpuint(judge(still, 0).hints, ==, DC_HINT_HOLES);

    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(DcView));
    g_array_append_val(taken, view);
    g_assert_cmpuint(dc_view_hints(&dim_view, taken), ==, DC_HINT_DARK | DC_HINT_SAME_VIEW);
    g_assert_cmpuint(dc_view_hints(&other_view, taken), ==, 0);
}

static void test_links(void)
{
    static const char *const cases[][2] = {
        {"https://example.org/volunteer#token=ab12", "https://example.org"},
        {" Join us: <https://example.org/lab/volunteer/?via=mail#token=ab12>.\r\n",
         "https://example.org/lab"},
        {"https://example.org/volunteer%23token=ab12", "https://example.org"},
        {"“https://example.org/volunteer#token=ab12”", "https://example.org"},
        {"https://example.org/volunteer#token=ab12。", "https://example.org"},
        {"http://127.0.0.1:8080/volunteer#token=ab12", "http://127.0.0.1:8080"},
        {"http://[::1]:8080/volunteer#token=ab12", "http://[::1]:8080"},
        {"http://lab.local/volunteer#token=ab12", "http://lab.local"},
        {"http://example.org/volunteer#token=ab12", "not encrypted"},
        {"http://127.0.0.1.example.org/volunteer#token=ab12", "not encrypted"},
        {"https://example.org/work#token=ab12", "not a volunteer's"},
        {"https://example.org/volunteer", "whole link"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(DcLink) link = {0};
        g_autoptr(GError) error = NULL;
        g_assert_cmpint(dc_link_parse(cases[i][0], &link, &error), ==, g_str_has_prefix(cases[i][1], "http"));
        if (error) {
            dc_assert_error_says(&error, cases[i][1]);
        } else {
            g_assert_cmpstr(link.server, ==, cases[i][1]);
            g_assert_cmpstr(link.token, ==, "ab12");
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/collector/pairs-real-timestamps", test_pairs_real_timestamps);
    g_test_add_func("/collector/pairs-despite-drift-delay-and-loss", test_pairs_despite_drift_delay_and_loss);
    g_test_add_func("/collector/hints", test_hints);
    g_test_add_func("/collector/links", test_links);
    return g_test_run();
}
