/* The page reaches the project's server only through these, so it never holds the invitation. */
#include "collector/upload/withdrawals.h"
#include "collector/viewfinder/routes.h"

/* The server's refusal is passed on, and no answer at all is a bad gateway. */
static bool pass_on(GError **error)
{
    if ((*error)->domain == DC_SERVER_ERROR) {
        (*error)->domain = DC_HTTP_ERROR;
        (*error)->code = (*error)->code >= 400 && (*error)->code < 500 ? (*error)->code : 502;
    }
    return false;
}

bool dc_route_join(DcRequest *request, void *data, GError **error)
{
    DcViewfinder *viewfinder = data;
    const char *link;
    if (!dc_route_unpack(request, error, "{ss}", "link", &link))
        return false;
    g_autoptr(json_t) account = dc_account_join(viewfinder->spool, link, error);
    dc_sender_wake(viewfinder->sender);
    return account || pass_on(error);
}

bool dc_route_consent(DcRequest *request, void *data, GError **error)
{
    DcViewfinder *viewfinder = data;
    json_int_t version;
    int crowd, publication;
    if (!dc_route_unpack(request, error, "{sI sb sb}", "version", &version, "crowd", &crowd, "publication",
                         &publication))
        return false;
    g_autoptr(json_t) account = dc_account_consent(viewfinder->spool, version, crowd, publication, error);
    dc_sender_wake(viewfinder->sender);
    return account || pass_on(error);
}

bool dc_route_sent(DcRequest *request, void *data, GError **error)
{
    DcViewfinder *viewfinder = data;
    json_t *uploads = dc_sent_list(viewfinder->spool, error);
    return uploads ? dc_reply_json(request, 200, json_pack("{so}", "uploads", uploads)) : pass_on(error);
}

static bool relay(DcRequest *request, const DcSpool *spool, const char *path, const char *type,
                  GError **error)
{
    g_autoptr(DcClient) client = dc_account_client(spool, error);
    GBytes *bytes = client ? dc_client_fetch(client, path, error) : NULL;
    return bytes ? dc_reply_bytes(request, type, bytes) : pass_on(error);
}

bool dc_route_sent_picture(DcRequest *request, void *data, GError **error)
{
    DcViewfinder *viewfinder = data;
    g_autofree char *path =
        g_strdup_printf("images/%" G_GINT64_FORMAT "/thumbnail",
                        g_ascii_strtoll(dc_request_parameter(request, "image"), NULL, 10));
    return relay(request, viewfinder->spool, path, "image/jpeg", error);
}

bool dc_route_withdraw(DcRequest *request, void *data, GError **error)
{
    DcViewfinder *viewfinder = data;
    bool ok = dc_withdraw(viewfinder->spool, dc_request_parameter(request, "id"), error);
    dc_sender_wake(viewfinder->sender);
    return ok;
}

bool dc_route_my_data(DcRequest *request, void *data, GError **error)
{
    DcViewfinder *viewfinder = data;
    return relay(request, viewfinder->spool, "me/data", "application/json", error);
}

bool dc_route_erase(DcRequest *request, void *data, GError **error)
{
    DcViewfinder *viewfinder = data;
    return dc_account_erase(viewfinder->spool, error) || pass_on(error);
}
