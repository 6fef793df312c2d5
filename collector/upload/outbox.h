/* Sends what waits in the spool: withdrawals, then approved shots. Every request can be repeated without
 * effect, and a shot leaves the spool only once the server has answered with the hashes of all its parts. */
#pragma once
#include "collector/upload/account.h"
#include "lib/core/progress.h"

/* Start with {0}, and keep it from one pass to the next. */
typedef struct {
    bool withdrawals_only;
    DcProgress *progress; /* advanced for each shot; may be NULL */

    int sent, refused;        /* refused shots are back under review, with the reason */
    double wait_seconds;      /* after a passing failure: how long to leave the server alone */
    bool wait_is_asked;       /* by the server, rather than chosen by us */
    int failures, mismatches; /* in a row */
} DcOutbox;

/* One pass, up to the first failure; see dc_server_error_is_passing(). */
bool dc_outbox_send(DcOutbox *outbox, const DcSpool *spool, GError **error);

/* Passes until all is sent, a failure will not pass, or nothing has got through for `patience` seconds. */
bool dc_outbox_send_all(DcOutbox *outbox, const DcSpool *spool, double patience, GError **error);
