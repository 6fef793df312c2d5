/* What the files of lib/http share. */
#pragma once
#include "lib/http/server.h"

#include <microhttpd.h>
#include <netinet/in.h>

typedef struct {
    int status;
    json_t *json; /* written out when sent, on the server's thread */
    struct MHD_Response *response;
    const char *type;
    GHashTable *headers; /* made on first use, as are the request's tables */
} DcReply;

struct DcRequest {
    DcHttpServer *server;
    struct MHD_Connection *connection;
    const DcRoute *route;
    const char *method, *path;
    gint64 started;
    char address[INET6_ADDRSTRLEN];
    GHashTable *parameters, *query;

    size_t received, buffered;
    GByteArray *growing_body;
    GBytes *body;
    json_t *json;
    struct MHD_PostProcessor *form;
    GHashTable *growing_parts, *parts;

    GError *refusal; /* found while the body was arriving */
    bool dispatched, suspended;
    DcReply reply;
    void *state;
    GDestroyNotify free_state;
};

/* Sets the request's route, parameters and query; `path` is what is left of its path to match. */
bool dc_request_find_route(DcRequest *request, const char *path, const DcRoute *routes, GError **error);

bool dc_request_take_body(DcRequest *request, const char *data, size_t size, GError **error);
bool dc_request_end_body(DcRequest *request, GError **error);
void dc_request_free(DcRequest *request);

enum MHD_Result dc_reply_send(DcRequest *request);
void dc_reply_clear(DcReply *reply);

typedef struct {
    int socket;
    bool loopback;
    char *authority; /* host:port, with the port that was given out */
} DcListener;

bool dc_listen_tcp(const char *address, DcListener *listener, GError **error);
bool dc_listen_unix(const char *path, DcListener *listener, GError **error);
