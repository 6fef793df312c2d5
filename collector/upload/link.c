#include "collector/upload/link.h"

#include "lib/http/nearby.h"

bool dc_link_parse(const char *text, DcLink *link, GError **error)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("(https?://[!-~]+?)/volunteer/?(?:\\?[^#\\s]*)?(?:#|%23)(?:token=)?([a-z0-9_-]+)",
                    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *server = g_regex_match(pattern, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    g_autoptr(GUri) uri = server ? g_uri_parse(server, G_URI_FLAGS_NONE, NULL) : NULL;
    if (!uri || !g_uri_get_host(uri) || g_uri_get_userinfo(uri) || g_uri_get_query(uri) ||
        g_uri_get_fragment(uri))
        return dc_fail(
            error, DC_ERROR_USAGE,
            "that is not a volunteer's invitation; copy the whole link from the message that you were "
            "sent, which looks like https://example.org/volunteer#token=...");
    link->is_nearby = dc_host_is_nearby(g_uri_get_host(uri));
    if (!link->is_nearby && !g_str_equal(g_uri_get_scheme(uri), "https"))
        return dc_fail(error, DC_ERROR_DENIED,
                       "this link is not encrypted, so others could see your pictures on their way; ask the "
                       "project for one that starts with https://");
    link->server = g_steal_pointer(&server);
    link->token = g_match_info_fetch(match, 2);
    return true;
}

char *dc_link_text(const DcLink *link)
{
    return g_strconcat(link->server, "/volunteer#token=", link->token, NULL);
}

void dc_link_clear(DcLink *link)
{
    g_clear_pointer(&link->server, g_free);
    g_clear_pointer(&link->token, g_free);
}
