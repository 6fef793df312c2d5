/* The API's operations, each joined to its handler, as a table of routes. */
#pragma once
#include "annotator-server/api/endpoint.h"
#include "annotator-server/api/schema.h"
#include "lib/http/server.h"

typedef struct {
    const char *name;
    bool in_path, required;
    json_t *fallback;
    DcSchema *schema;
} DcParameter;

typedef struct {
    const DcEndpoint *endpoint;
    size_t index;
    unsigned roles; /* a bit for each DcRole */
    bool writes;
    GArray *parameters;
    DcSchema *body; /* NULL unless it takes JSON */
    json_t *form;   /* the names of the parts that a form needs; its JSON is the part "meta" */
} DcOperation;

/* Each route's tag is its DcOperation. Ended by {0}. */
DcRoute *dc_routes_new(DcHandler *handler, size_t *count);
void dc_routes_free(DcRoute *routes);

/* Fills in the exchange's parameters and body, checked against their schemas. */
bool dc_operation_read(const DcOperation *operation, DcExchange *exchange, GError **error);
