#include "consensus/explain.h"

#include <math.h>

json_t *dc_json_rounded(double value)
{
    return dc_json_number(rint(value * 1e4) / 1e4 + 0.0);
}

static const char *by_whom(char *text, size_t size, int support, int workers)
{
    if (support == workers)
        g_snprintf(text, size, workers == 2 ? "both workers" : "all %d workers", workers);
    else
        g_snprintf(text, size, "%d of %d workers", support, workers);
    return text;
}

static bool knows_gold(const DcCrowdModel *model)
{
    double offset[4];
    dc_crowd_model_offset(model, offset);
    return offset[0] != 0 || offset[1] != 0 || offset[2] != 0 || offset[3] != 0;
}

/* `dissent` is the number of supporters who chose another class. */
static json_t *reason(const DcMergedBox *box, int workers, int dissent, const DcCrowdModel *model)
{
    if (box->verdict == DC_VERDICT_ALONE)
        return json_string(workers == 1 ? "Dropped: only one worker has answered, and a box needs two."
                                        : "Dropped: no other worker's box was paired with it, and a box "
                                          "needs two.");
    char who[48];
    g_autoptr(GString) text = g_string_new(box->verdict == DC_VERDICT_AGREED ? "Kept: " : "Dropped: ");
    g_string_append_printf(text, "%s drew it", by_whom(who, sizeof who, box->support, workers));
    if (dissent)
        g_string_append_printf(text, ", %d of them with another class", dissent);
    if (!model)
        g_string_append(text, box->support == 2 ? ". This is the larger of their boxes."
                                                : ". This is the box that overlaps the others most.");
    else if (box->verdict == DC_VERDICT_AGREED)
        g_string_append_printf(
            text,
            ". Their edges are blended by each one's precision%s; the chance that it is right is %.0f%%.",
            knows_gold(model) ? " and moved towards the gold" : "", floor(100 * box->confidence));
    else
        g_string_append_printf(text, ", but %s; the chance that it is right is only %.0f%%.",
                               box->verdict == DC_VERDICT_UNLIKELY
                                   ? "the records of the others outweigh theirs"
                               : box->verdict == DC_VERDICT_UNNAMED ? "its class cannot be settled"
                                                                    : "its edges are too uncertain",
                               floor(100 * box->confidence));
    return json_string(text->str);
}

typedef struct {
    int seat, next; /* next: the following vote for the same box, or -1 */
} Link;

/* Numbers the workers in order of arrival; `named` receives each one's name. */
static void seat_workers(const DcCrowdHit *hit, Link *links, json_t *named, DcCrowdNames names)
{
    g_autoptr(GHashTable) seats = g_hash_table_new(NULL, NULL);
    for (size_t v = 0; v < hit->count; v++) {
        gpointer worker = GINT_TO_POINTER(hit->votes[v].worker);
        if (!g_hash_table_contains(seats, worker)) {
            g_hash_table_insert(seats, worker, GSIZE_TO_POINTER(json_array_size(named)));
            json_array_append_new(named, names.worker(hit->votes[v].worker, names.data));
        }
        links[v].seat = GPOINTER_TO_INT(g_hash_table_lookup(seats, worker));
    }
}

json_t *dc_explain_boxes(const DcCrowdHit *hit, const DcMerged *merged, const DcCrowdModel *model,
                         DcCrowdNames names)
{
    g_autofree Link *links = g_new(Link, hit->count);
    g_autoptr(json_t) workers = json_array();
    seat_workers(hit, links, workers, names);
    g_autofree int *first = g_new(int, merged->count + 1);
    memset(first, -1, merged->count * sizeof *first);
    for (int v = 0; v < (int)hit->count; v++) {
        if (merged->box_of_vote[v] != DC_CROWD_NOTHING) {
            links[v].next = first[merged->box_of_vote[v]];
            first[merged->box_of_vote[v]] = v;
        }
    }

    json_t *boxes = json_array();
    g_autofree const DcMergedBox **drew = g_new0(const DcMergedBox *, merged->workers); /* by seat */
    for (size_t b = 0; b < merged->count; b++) {
        const DcMergedBox *box = &merged->boxes[b];
        int dissent = 0;
        for (int v = first[b]; v >= 0; v = links[v].next) {
            drew[links[v].seat] = box;
            dissent += hit->votes[v].class_id != box->class_id;
        }
        json_t *supporters = json_array(), *absent = json_array();
        for (int seat = 0; seat < merged->workers; seat++)
            json_array_append(drew[seat] == box ? supporters : absent, json_array_get(workers, seat));
        json_array_append_new(boxes,
                              json_pack("{s:o, s:f, s:f, s:f, s:f, s:b, s:o, s:o, s:o, s:o}", "class",
                                        names.class(box->class_id, names.data), "x_min", box->box.x_min,
                                        "y_min", box->box.y_min, "x_max", box->box.x_max, "y_max",
                                        box->box.y_max, "kept", b < merged->kept, "confidence",
                                        dc_json_rounded(box->confidence), "supporters", supporters, "absent",
                                        absent, "reason", reason(box, merged->workers, dissent, model)));
    }
    return boxes;
}
