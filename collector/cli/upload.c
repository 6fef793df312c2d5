#include "collector/cli/common.h"
#include "collector/upload/outbox.h"

static double patience = 60;
static int timeout = 30;

static bool run(const DcCall *call, GError **error)
{
    if (!(patience >= 0) || timeout < 1)
        return dc_fail(error, DC_ERROR_USAGE, "--patience starts at 0 and --timeout at 1");
    g_autoptr(DcSpool) spool = dc_spool_open(dc_spool_option, error);
    if (!spool)
        return false;
    dc_client_set_stall_seconds(timeout);
    DcOutbox outbox = {.progress = dc_progress_new("Sending", dc_spool_count(spool, DC_TRAY_OUTBOX))};
    bool ok = dc_outbox_send_all(&outbox, spool, patience, error);
    dc_progress_free(outbox.progress);

    int waiting = dc_spool_count(spool, DC_TRAY_OUTBOX), to_review = dc_spool_count(spool, DC_TRAY_REVIEW);
    g_autoptr(json_t) result = json_pack("{si si si si}", "sent", outbox.sent, "refused", outbox.refused,
                                         "waiting", waiting, "to_review", to_review);
    if (call->json)
        dc_json_print(result);
    else
        printf("%d sent, %d waiting to be sent, %d waiting for your review\n", outbox.sent, waiting,
               to_review);
    if (ok && outbox.refused > 0)
        return dc_fail(error, DC_ERROR_FAILED,
                       "%d could not be sent; for the reasons, run: depthcrowd-collect review",
                       outbox.refused);
    if (ok && to_review > 0)
        dc_note("Only approved shots are sent. To see and approve the rest: depthcrowd-collect review");
    if (!ok && dc_server_error_is_passing(*error))
        g_prefix_error(error, "nothing is lost; run this again later: ");
    return ok;
}

static const DcCommand command = {
    .name = "upload",
    .rank = 50,
    .usage = "",
    .summary = "Send the approved shots",
    .details = "Waits out a busy server or a bad connection. It can be stopped and run again at\n"
               "any time: a shot stays here until the server has confirmed it, and never arrives\n"
               "twice.",
    .examples = "depthcrowd-collect upload",
    .options =
        (const GOptionEntry[]){
            {"patience", 0, 0, G_OPTION_ARG_DOUBLE, &patience,
             "Give up when nothing gets through for this long (60)", "SECONDS"},
            {"timeout", 0, 0, G_OPTION_ARG_INT, &timeout,
             "Start a transfer again if it stands still this long (30)", "SECONDS"},
            DC_SPOOL_OPTION,
            {0},
        },
    .has_json = true,
    .run = run,
};
DC_COMMAND(command)
