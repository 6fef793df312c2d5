/* The request log, and the counters behind /metrics. Thread-safe. */
#pragma once
#include "lib/http/server.h"

typedef struct DcTraffic DcTraffic;

/* `log_path` is a file, "-" for standard error, or NULL. A file is renamed to NAME.1 at 64 MiB. */
DcTraffic *dc_traffic_new(const DcRoute *routes, size_t route_count, const char *log_path, GError **error);
void dc_traffic_free(DcTraffic *traffic);

/* The log gets no query, header or body, for those may hold secrets. */
void dc_traffic_record(DcTraffic *traffic, DcRequest *request, gint64 account);
void dc_traffic_flush(DcTraffic *traffic);

/* Appends Prometheus's text format. */
void dc_traffic_describe(DcTraffic *traffic, GString *text);
