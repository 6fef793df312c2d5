#include "tests/sim/remote.h"

#include <curl/curl.h>

struct DcSimRemote {
    CURL *curl;
    char *origin;
};

DcSimRemote *dc_sim_remote_new(const char *link, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(link, G_URI_FLAGS_PARSE_RELAXED, NULL);
    if (!uri || !g_uri_get_host(uri)) {
        dc_fail(error, DC_ERROR_USAGE, "'%s' is not a link", link);
        return NULL;
    }
    DcSimRemote *remote = g_new(DcSimRemote, 1);
    remote->curl = curl_easy_init();
    remote->origin = g_uri_join(G_URI_FLAGS_NONE, g_uri_get_scheme(uri), NULL, g_uri_get_host(uri),
                                g_uri_get_port(uri), "", NULL, NULL);
    curl_easy_setopt(remote->curl, CURLOPT_NOPROXY, "localhost,127.0.0.1,::1");
    return remote;
}

void dc_sim_remote_free(DcSimRemote *remote)
{
    if (!remote)
        return;
    curl_easy_cleanup(remote->curl);
    g_free(remote->origin);
    g_free(remote);
}

static size_t collect(char *data, size_t size, size_t count, void *reply)
{
    g_string_append_len(reply, data, (gssize)(size * count));
    return size * count;
}

GBytes *dc_sim_fetch(DcSimRemote *remote, const char *token, const char *call, const char *body,
                     GError **error)
{
    g_auto(GStrv) words = g_strsplit(call, " ", 2);
    g_autofree char *url = g_strconcat(remote->origin, "/api/v1/", words[1], NULL);
    g_autofree char *authorization = g_strconcat("Authorization: Bearer ", token, NULL);
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    if (token)
        headers = curl_slist_append(headers, authorization);
    g_autoptr(GString) reply = g_string_new(NULL);
    CURL *curl = remote->curl;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    if (body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
    else
        curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, words[0]);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, reply);
    CURLcode result;
    long status = 0;
    while ((result = curl_easy_perform(curl)) == CURLE_OK &&
           curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status) == CURLE_OK && status == 429) {
        g_string_truncate(reply, 0);
        g_usleep(G_USEC_PER_SEC / 10);
    }
    curl_slist_free_all(headers);
    if (result == CURLE_OK && status < 300)
        return g_string_free_to_bytes(g_steal_pointer(&reply));
    dc_fail(error, DC_ERROR_FAILED, "%s %s: %s", words[0], url,
            result == CURLE_OK ? reply->str : curl_easy_strerror(result));
    return NULL;
}

json_t *dc_sim_call(DcSimRemote *remote, const char *token, const char *call, json_t *body, GError **error)
{
    g_autofree char *text = body ? dc_json_text(body) : NULL;
    json_decref(body);
    g_autoptr(GBytes) reply = dc_sim_fetch(remote, token, call, text, error);
    if (!reply)
        return NULL;
    size_t size = g_bytes_get_size(reply);
    return size ? dc_json_parse(call, g_bytes_get_data(reply, NULL), size, error) : json_object();
}
