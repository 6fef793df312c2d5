#include "lib/http/internal.h"

#include <netdb.h>

enum { FORM_BUFFER_BYTES = 32 << 10, MAX_FORM_PARTS = 32 };

const DcRoute *dc_request_route(const DcRequest *request)
{
    return request->route;
}

const char *dc_request_method(const DcRequest *request)
{
    return request->method;
}

const char *dc_request_path(const DcRequest *request)
{
    return request->path;
}

const char *dc_request_address(DcRequest *request)
{
    const struct sockaddr *client =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    if (!request->address[0] && client && (client->sa_family == AF_INET || client->sa_family == AF_INET6))
        getnameinfo(client,
                    client->sa_family == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6),
                    request->address, sizeof request->address, NULL, 0, NI_NUMERICHOST);
    return request->address;
}

double dc_request_seconds(const DcRequest *request)
{
    return (double)(g_get_monotonic_time() - request->started) / G_USEC_PER_SEC;
}

const char *dc_request_header(const DcRequest *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

static void *look_up(GHashTable *table, const char *name)
{
    return table ? g_hash_table_lookup(table, name) : NULL;
}

const char *dc_request_parameter(const DcRequest *request, const char *name)
{
    return look_up(request->parameters, name);
}

const char *dc_request_query(const DcRequest *request, const char *name)
{
    return look_up(request->query, name);
}

GBytes *dc_request_part(const DcRequest *request, const char *name)
{
    return look_up(request->parts, name);
}

GBytes *dc_request_body(DcRequest *request)
{
    if (!request->body)
        request->body = request->growing_body
                            ? g_byte_array_free_to_bytes(g_steal_pointer(&request->growing_body))
                            : g_bytes_new_static("", 0);
    return request->body;
}

json_t *dc_request_json(DcRequest *request, GError **error)
{
    if (request->json)
        return request->json;
    size_t size;
    const char *text = g_bytes_get_data(dc_request_body(request), &size);
    g_autoptr(json_t) json =
        request->received ? dc_json_parse("the request", text, size, error) : json_object();
    if (json_is_object(json))
        request->json = g_steal_pointer(&json);
    else if (json)
        dc_http_fail(error, 400, "the request must be a JSON object");
    return request->json;
}

void dc_request_attach(DcRequest *request, void *state, GDestroyNotify free_state)
{
    request->state = state;
    request->free_state = free_state;
}

void *dc_request_state(const DcRequest *request)
{
    return request->state;
}

static enum MHD_Result take_part(void *data, enum MHD_ValueKind kind G_GNUC_UNUSED, const char *name,
                                 const char *file_name G_GNUC_UNUSED, const char *type G_GNUC_UNUSED,
                                 const char *encoding G_GNUC_UNUSED, const char *bytes, uint64_t offset,
                                 size_t size)
{
    GHashTable *parts = data;
    if (!name || g_hash_table_size(parts) > MAX_FORM_PARTS)
        return MHD_NO;
    GByteArray *part = g_hash_table_lookup(parts, name);
    if (!part)
        g_hash_table_insert(parts, g_strdup(name), part = g_byte_array_new());
    if (offset != part->len)
        return MHD_NO; /* a second part of the same name */
    g_byte_array_append(part, (const guint8 *)bytes, size);
    return MHD_YES;
}

static bool refuse_form(GError **error)
{
    return dc_http_fail(error, 400, "the multipart form is malformed, cut short or repeats a name");
}

static bool begin_body(DcRequest *request, GError **error)
{
    static const char multipart[] = "multipart/form-data";
    const char *type = dc_request_header(request, "Content-Type");
    if (!type || g_ascii_strncasecmp(type, multipart, strlen(multipart)) != 0) {
        request->growing_body = g_byte_array_new();
        return true;
    }
    request->growing_parts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_byte_array_unref);
    request->form =
        MHD_create_post_processor(request->connection, FORM_BUFFER_BYTES, take_part, request->growing_parts);
    return request->form || refuse_form(error);
}

bool dc_request_take_body(DcRequest *request, const char *data, size_t size, GError **error)
{
    if (!request->form && !request->growing_body && !begin_body(request, error))
        return false;
    if (request->form)
        return MHD_post_process(request->form, data, size) == MHD_YES || refuse_form(error);
    g_byte_array_append(request->growing_body, (const guint8 *)data, size);
    return true;
}

bool dc_request_end_body(DcRequest *request, GError **error)
{
    if (!request->form)
        return true;
    if (MHD_destroy_post_processor(g_steal_pointer(&request->form)) != MHD_YES)
        return refuse_form(error);
    request->parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    GHashTableIter iter;
    void *name, *part;
    for (g_hash_table_iter_init(&iter, request->growing_parts);
         g_hash_table_iter_next(&iter, &name, &part);) {
        g_hash_table_iter_steal(&iter);
        g_hash_table_insert(request->parts, name, g_byte_array_free_to_bytes(part));
    }
    return true;
}

void dc_request_free(DcRequest *request)
{
    if (request->free_state)
        request->free_state(request->state);
    g_clear_pointer(&request->form, MHD_destroy_post_processor);
    g_clear_pointer(&request->parameters, g_hash_table_unref);
    g_clear_pointer(&request->query, g_hash_table_unref);
    g_clear_pointer(&request->growing_parts, g_hash_table_unref);
    g_clear_pointer(&request->parts, g_hash_table_unref);
    g_clear_pointer(&request->growing_body, g_byte_array_unref);
    g_clear_pointer(&request->body, g_bytes_unref);
    g_clear_error(&request->refusal);
    json_decref(request->json);
    dc_reply_clear(&request->reply);
    g_free(request);
}
