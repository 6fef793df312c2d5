#include "annotator-server/api/operations.h"

#include "annotator-server/api/openapi.h"

static GHashTable *endpoints_by_name;

void dc_endpoints_register(const DcEndpoint *endpoints, size_t count)
{
    if (!endpoints_by_name)
        endpoints_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++)
        g_hash_table_insert(endpoints_by_name, (char *)endpoints[i].operation, (void *)&endpoints[i]);
}

static GArray *parameters_of(json_t *declared)
{
    GArray *parameters = g_array_new(false, false, sizeof(DcParameter));
    for (size_t i = 0; i < json_array_size(declared); i++) {
        json_t *json = dc_openapi_resolve(json_array_get(declared, i)),
               *schema = json_object_get(json, "schema");
        DcParameter parameter = {
            dc_member_text(json, "name"), strcmp(dc_member_text(json, "in"), "path") == 0,
            dc_member_flag(json, "required"), json_object_get(schema, "default"), dc_schema_new(schema)};
        g_array_append_val(parameters, parameter);
    }
    return parameters;
}

static DcOperation *operation_new(json_t *json, const DcEndpoint *endpoint, const char *method, size_t index)
{
    DcOperation *operation = g_new(DcOperation, 1);
    *operation = (DcOperation){endpoint, index, .writes = strcmp(method, "get") != 0 && !endpoint->only_reads,
                               .parameters = parameters_of(json_object_get(json, "parameters"))};
    json_t *roles = json_object_get(json, "x-roles");
    for (size_t i = 0; i < json_array_size(roles); i++) {
        const char *name = json_string_value(json_array_get(roles, i));
        g_assert(g_strv_contains(dc_role_names, name));
        operation->roles |= 1U << dc_role_named(name);
    }
    json_t *content = json_object_get(dc_openapi_resolve(json_object_get(json, "requestBody")), "content");
    json_t *plain = json_object_get(json_object_get(content, "application/json"), "schema");
    json_t *form = json_object_get(json_object_get(content, "multipart/form-data"), "schema");
    operation->form = json_object_get(form, "required");
    if (plain || form)
        operation->body =
            dc_schema_new(plain ? plain : json_object_get(json_object_get(form, "properties"), "meta"));
    return operation;
}

DcRoute *dc_routes_new(DcHandler *handler, size_t *count)
{
    GArray *routes = g_array_new(true, true, sizeof(DcRoute));
    const char *path, *method;
    json_t *item, *json;
    json_object_foreach (json_object_get(dc_openapi(), "paths"), path, item) {
        json_object_foreach (item, method, json) {
            const DcEndpoint *endpoint =
                g_hash_table_lookup(endpoints_by_name, dc_member_text(json, "operationId"));
            if (!endpoint)
                g_error("%s %s has no handler", method, path);
            g_autofree char *upper = g_ascii_strup(method, -1);
            DcRoute route = {g_intern_string(upper), path, handler,
                             .max_body = dc_member_int(json, "x-max-body"),
                             .tag = operation_new(json, endpoint, method, routes->len)};
            g_array_append_val(routes, route);
        }
    }
    *count = routes->len;
    return (DcRoute *)g_array_free(routes, false);
}

void dc_routes_free(DcRoute *routes)
{
    for (const DcRoute *route = routes; route && route->path; route++) {
        g_autofree DcOperation *operation = (DcOperation *)route->tag;
        for (guint i = 0; i < operation->parameters->len; i++)
            dc_schema_free(g_array_index(operation->parameters, DcParameter, i).schema);
        g_array_unref(operation->parameters);
        dc_schema_free(operation->body);
    }
    g_free(routes);
}

static bool read_parameter(const DcParameter *parameter, DcExchange *exchange, GError **error)
{
    const char *text =
        (parameter->in_path ? dc_request_parameter : dc_request_query)(exchange->request, parameter->name);
    if (!text) {
        if (parameter->fallback)
            json_object_set(exchange->parameters, parameter->name, parameter->fallback);
        return !parameter->required ||
               dc_fail(error, DC_ERROR_FORMAT, "the query lacks \"%s\"", parameter->name);
    }
    json_t *value = dc_schema_read_text(parameter->schema, text);
    json_object_set_new(exchange->parameters, parameter->name, value);
    return dc_schema_check(parameter->schema, value, parameter->name, error);
}

static json_t *read_form(const DcOperation *operation, DcRequest *request, GError **error)
{
    for (size_t i = 0; i < json_array_size(operation->form); i++) {
        const char *name = json_string_value(json_array_get(operation->form, i));
        if (!dc_request_part(request, name)) {
            dc_fail(error, DC_ERROR_FORMAT, "the request must be a multipart form with a part named \"%s\"",
                    name);
            return NULL;
        }
    }
    size_t size;
    const char *text = g_bytes_get_data(dc_request_part(request, "meta"), &size);
    if (size <= DC_HTTP_DEFAULT_MAX_BODY)
        return dc_json_parse("meta", size ? text : "", size, error);
    dc_fail(error, DC_ERROR_LIMIT, "the part \"meta\" is larger than %d bytes", DC_HTTP_DEFAULT_MAX_BODY);
    return NULL;
}

bool dc_operation_read(const DcOperation *operation, DcExchange *exchange, GError **error)
{
    exchange->parameters = json_object();
    for (guint i = 0; i < operation->parameters->len; i++)
        if (!read_parameter(&g_array_index(operation->parameters, DcParameter, i), exchange, error))
            return false;
    if (!operation->body)
        return true;
    exchange->body = operation->form ? read_form(operation, exchange->request, error)
                                     : json_incref(dc_request_json(exchange->request, error));
    return exchange->body && dc_schema_check(operation->body, exchange->body, "the request", error);
}
