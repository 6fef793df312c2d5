#include "collector/cli/common.h"
#include "collector/upload/withdrawals.h"
#include "lib/core/plural.h"

static gboolean approves, deletes, takes_back, all;
static char **regions;

static void print_shot(const DcSpool *spool, const json_t *record)
{
    g_autofree char *id = dc_cli_text(record, "id"), *tray = dc_cli_text(record, "tray");
    g_autofree char *scene = dc_cli_text(record, "scene"), *problem = dc_cli_text(record, "problem");
    g_autofree char *origin = dc_cli_text(record, "calibration_origin");
    const json_t *hints = json_object_get(record, "hints");
    printf("%.8s  %-9s  %s  (%s%s", id, g_str_equal(tray, "review") ? "to review" : "approved", scene, origin,
           *origin ? " calibration" : "unreadable");
    for (size_t i = 0; i < json_array_size(hints); i++)
        printf(", %s", json_string_value(json_array_get(hints, i)));
    printf(")\n");
    if (dc_shot_file(record, "color"))
        printf("          %s/%s/%s/%s\n", spool->path, tray, id, dc_shot_file(record, "color"));
    if (*problem)
        printf("          %s\n", problem);
}

static bool list(const DcCall *call, const DcSpool *spool, GError **error)
{
    json_t *shots = dc_spool_list(spool, error);
    g_autoptr(json_t) result = shots ? json_pack("{so}", "shots", shots) : NULL;
    if (result && call->json)
        dc_json_print(result);
    for (size_t i = 0; !call->json && i < json_array_size(shots); i++)
        print_shot(spool, json_array_get(shots, i));
    if (result && !call->json)
        dc_note(json_array_size(shots) == 0 ? "No shots are waiting."
                : dc_spool_count(spool, DC_TRAY_REVIEW) > 0
                    ? "Look at each picture, then: depthcrowd-collect review --approve ID... (or --all)"
                    : "Next: depthcrowd-collect upload");
    return result != NULL;
}

static bool black_out(const DcSpool *spool, const char *id, GError **error)
{
    size_t count = g_strv_length(regions);
    g_autofree DcBox *boxes = g_new(DcBox, count);
    for (size_t i = 0; i < count; i++) {
        double edges[4];
        if (!dc_cli_numbers("LEFT,TOP,RIGHT,BOTTOM in pixels", regions[i], edges, 4, error))
            return false;
        boxes[i] = (DcBox){edges[0], edges[1], edges[2], edges[3]};
    }
    if (!dc_spool_black_out(spool, id, boxes, count, error))
        return false;
    dc_note("Blacked out %lld %s of %.8s.", DC_COUNTED(count, "region", "regions"), id);
    return true;
}

static bool change(const DcSpool *spool, const char *id, GError **error)
{
    if (deletes)
        return dc_discard(spool, id, error);
    if (takes_back) {
        g_autofree char *new_id = dc_take_back(spool, id, error);
        return new_id != NULL;
    }
    return (!regions || black_out(spool, id, error)) && (!approves || dc_spool_approve(spool, id, error));
}

static bool run(const DcCall *call, GError **error)
{
    int actions = deletes + takes_back + (approves || regions);
    if (actions > 1 || (all && call->count > 0) || (actions == 1) != (all || call->count > 0))
        return dc_fail(error, DC_ERROR_USAGE,
                       "give one of --approve, --black-out, --delete and --take-back, with ids or --all; or "
                       "nothing, to list");
    g_autoptr(DcSpool) spool = dc_spool_open(dc_spool_option, error);
    g_autoptr(json_t) shots = spool && call->count ? dc_spool_list(spool, error) : json_array();
    if (!spool || !shots)
        return false;
    g_autoptr(GPtrArray) ids = all ? dc_spool_ids(spool, takes_back ? DC_TRAY_OUTBOX : DC_TRAY_REVIEW, error)
                                   : dc_cli_find_ids(shots, call->operands, "review", error);
    /* One bad shot does not hold up the others. */
    bool ok = ids != NULL;
    for (guint i = 0; ids && i < ids->len; i++)
        ok = change(spool, ids->pdata[i], ok ? error : NULL) && ok;
    return ok && list(call, spool, error);
}

static const DcCommand command = {
    .name = "review",
    .rank = 40,
    .usage = "[--approve | --black-out L,T,R,B | --delete | --take-back] [ID... | --all]",
    .summary = "List unsent shots; approve, black out or delete them",
    .details = "Only approved shots are ever sent. Blacking out erases a region for good, in\n"
               "colour, depth and raw depth. The first characters of an id are enough.",
    .examples = "depthcrowd-collect review\n"
                "depthcrowd-collect review --black-out 200,80,330,240 3fa94c1e\n"
                "depthcrowd-collect review --approve --all",
    .max_operands = DC_ANY_NUMBER,
    .options =
        (const GOptionEntry[]){
            {"approve", 0, 0, G_OPTION_ARG_NONE, &approves, "Let these be sent", NULL},
            {"black-out", 0, 0, G_OPTION_ARG_STRING_ARRAY, &regions,
             "Erase a region, in pixels; may be repeated", "LEFT,TOP,RIGHT,BOTTOM"},
            {"delete", 0, 0, G_OPTION_ARG_NONE, &deletes, "Delete these", NULL},
            {"take-back", 0, 0, G_OPTION_ARG_NONE, &takes_back, "Undo the approval of these", NULL},
            {"all", 0, 0, G_OPTION_ARG_NONE, &all,
             "Every shot under review; with --take-back, every approved one", NULL},
            DC_SPOOL_OPTION,
            {0},
        },
    .has_json = true,
    .run = run,
};
DC_COMMAND(command)
