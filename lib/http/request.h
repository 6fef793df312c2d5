/* One HTTP request and its reply. All that a request returns lives as long as it does. */
#pragma once
#include "lib/core/json.h"

typedef struct DcRequest DcRequest;

/* Errors whose code is an HTTP status. A DC_ERROR is given the status that fits its code. */
#define DC_HTTP_ERROR (dc_http_error_quark())
GQuark dc_http_error_quark(void);
bool dc_http_fail(GError **error, int status, const char *format, ...) G_GNUC_PRINTF(3, 4);

const char *dc_request_method(const DcRequest *request);
/* As it was sent, percent signs included, without the query. */
const char *dc_request_path(const DcRequest *request);
/* The client's numeric address; empty on a Unix socket. */
const char *dc_request_address(DcRequest *request);
double dc_request_seconds(const DcRequest *request);

/* These return NULL for what was not sent. Path and query values are decoded and valid UTF-8. */
const char *dc_request_header(const DcRequest *request, const char *name);
const char *dc_request_parameter(const DcRequest *request, const char *name); /* {name} in the route */
const char *dc_request_query(const DcRequest *request, const char *name);
GBytes *dc_request_part(const DcRequest *request, const char *name); /* of a multipart/form-data body */

GBytes *dc_request_body(DcRequest *request);
/* The body as a JSON object; an empty body reads as {}. */
json_t *dc_request_json(DcRequest *request, GError **error);

/* State of the program's own, freed with the request. */
void dc_request_attach(DcRequest *request, void *state, GDestroyNotify free_state);
void *dc_request_state(const DcRequest *request);

/* Lets the handler return without a reply. Suspend first, then hand the request to another thread,
 * which replies and resumes. The request must not be touched after that. Not for blocking routes. */
void dc_request_suspend(DcRequest *request);
void dc_request_resume(DcRequest *request);

/* A later reply replaces an earlier one, and without any the status is 204. Nothing is sent before the
 * handler returns or resumes. Those that return bool return true, for `return dc_reply_...`. */
bool dc_reply_json(DcRequest *request, int status, json_t *json); /* takes the reference */
/* For the busiest routes: JSON that is written already, and is taken over. */
bool dc_reply_json_text(DcRequest *request, int status, GString *text);
bool dc_reply_bytes(DcRequest *request, const char *type, GBytes *bytes); /* takes the reference */
/* Opens the file now and streams it later. The type follows its extension. */
bool dc_reply_file(DcRequest *request, const char *path, GError **error);
/* A file compiled into the program, such as "collector/web/index.html". */
bool dc_reply_asset(DcRequest *request, const char *path, GError **error);
/* {"error": {"code": "not_found", "message": "..."}} */
void dc_reply_error(DcRequest *request, const GError *error);

/* Adds a header, or replaces a default one such as Cache-Control. `name` is not copied. */
void dc_reply_header(DcRequest *request, const char *name, const char *value);
/* Lets these space-separated origins frame the page and receive its forms. */
void dc_reply_allow_framing(DcRequest *request, const char *origins);
/* Makes browsers save the reply under this name. */
void dc_reply_download(DcRequest *request, const char *file_name);

int dc_reply_status(const DcRequest *request);
/* NULL unless the reply is JSON. */
json_t *dc_reply_document(const DcRequest *request);
