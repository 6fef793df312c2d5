#include "annotator-server/api/traffic.h"

#include "annotator-server/api/operations.h"

#include <pthread.h>

enum { MAX_LOG_BYTES = 64 << 20, STATUS_CLASSES = 6, MAX_LOGGED_PATH = 200 };

static const double bucket_seconds[] = {0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10};

struct DcTraffic {
    const DcRoute *routes;
    size_t route_count;
    char *log_path;
    pthread_mutex_t lock; /* guards all below */
    FILE *log;
    time_t stamped;
    char stamp[32];
    guint64 (*requests)[STATUS_CLASSES]; /* by route; the last row is for files and unknown addresses */
    guint64 quicker[G_N_ELEMENTS(bucket_seconds)], total;
    double seconds;
};

DcTraffic *dc_traffic_new(const DcRoute *routes, size_t route_count, const char *log_path, GError **error)
{
    bool to_file = log_path && strcmp(log_path, "-") != 0;
    FILE *log = to_file ? fopen(log_path, "ae") : log_path ? stderr : NULL;
    if (to_file && !log) {
        dc_fail_errno(error, "cannot write %s", log_path);
        return NULL;
    }
    DcTraffic *traffic = g_new(DcTraffic, 1);
    *traffic = (DcTraffic){routes,
                           route_count,
                           to_file ? g_strdup(log_path) : NULL,
                           PTHREAD_MUTEX_INITIALIZER,
                           log,
                           .requests = g_malloc0_n(route_count + 1, sizeof *traffic->requests)};
    return traffic;
}

void dc_traffic_free(DcTraffic *traffic)
{
    if (!traffic)
        return;
    if (traffic->log_path && traffic->log)
        fclose(traffic->log);
    g_free(traffic->log_path);
    g_free(traffic->requests);
    g_free(traffic);
}

static void write_line(DcTraffic *traffic, DcRequest *request, gint64 account, double seconds)
{
    time_t now = time(NULL);
    if (now != traffic->stamped)
        strftime(traffic->stamp, sizeof traffic->stamp, "%FT%TZ", gmtime_r(&now, &(struct tm){0}));
    traffic->stamped = now;
    char line[MAX_LOGGED_PATH];
    g_snprintf(line, sizeof line, "%.10s %s", dc_request_method(request), dc_request_path(request));
    for (char *c = line; *c; c++)
        *c = g_ascii_isprint(*c) ? *c : '?';
    fprintf(traffic->log, "%s %s %d account=%" G_GINT64_FORMAT " us=%ld\n", traffic->stamp, line,
            dc_reply_status(request), account, (long)(seconds * 1e6));
}

void dc_traffic_record(DcTraffic *traffic, DcRequest *request, gint64 account)
{
    const DcOperation *operation = dc_request_route(request) ? dc_request_route(request)->tag : NULL;
    double seconds = dc_request_seconds(request);
    pthread_mutex_lock(&traffic->lock);
    traffic->requests[operation ? operation->index : traffic->route_count][dc_reply_status(request) / 100]++;
    for (size_t i = 0; i < G_N_ELEMENTS(bucket_seconds); i++)
        traffic->quicker[i] += seconds <= bucket_seconds[i];
    traffic->total++;
    traffic->seconds += seconds;
    if (traffic->log)
        write_line(traffic, request, account, seconds);
    pthread_mutex_unlock(&traffic->lock);
}

void dc_traffic_flush(DcTraffic *traffic)
{
    pthread_mutex_lock(&traffic->lock);
    if (traffic->log_path && traffic->log && fflush(traffic->log) == 0 &&
        ftell(traffic->log) > MAX_LOG_BYTES) {
        g_autofree char *old = g_strconcat(traffic->log_path, ".1", NULL);
        if (rename(traffic->log_path, old) == 0)
            traffic->log = freopen(traffic->log_path, "ae", traffic->log);
    }
    pthread_mutex_unlock(&traffic->lock);
}

void dc_traffic_describe(DcTraffic *traffic, GString *text)
{
    pthread_mutex_lock(&traffic->lock);
    g_string_append(text, "# TYPE depthcrowd_requests_total counter\n");
    for (size_t i = 0; i <= traffic->route_count; i++) {
        const DcOperation *operation = traffic->routes[i].tag;
        for (int status = 0; status < STATUS_CLASSES; status++)
            if (traffic->requests[i][status])
                g_string_append_printf(
                    text,
                    "depthcrowd_requests_total{operation=\"%s\",status=\"%dxx\"} %" G_GUINT64_FORMAT "\n",
                    operation ? operation->endpoint->operation : "other", status,
                    traffic->requests[i][status]);
    }
    g_string_append(text, "# TYPE depthcrowd_request_seconds histogram\n");
    for (size_t i = 0; i < G_N_ELEMENTS(bucket_seconds); i++)
        g_string_append_printf(text, "depthcrowd_request_seconds_bucket{le=\"%g\"} %" G_GUINT64_FORMAT "\n",
                               bucket_seconds[i], traffic->quicker[i]);
    g_string_append_printf(text,
                           "depthcrowd_request_seconds_bucket{le=\"+Inf\"} %" G_GUINT64_FORMAT "\n"
                           "depthcrowd_request_seconds_sum %.6f\n"
                           "depthcrowd_request_seconds_count %" G_GUINT64_FORMAT "\n",
                           traffic->total, traffic->seconds, traffic->total);
    pthread_mutex_unlock(&traffic->lock);
}
