/* The least that a durable server can do: libmicrohttpd and SQLite, one row per POST, group commit.
 * No JSON, no authentication, no index.     usage: server_floor DATABASE */
#include <glib.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct Post {
    struct MHD_Connection *connection;
    char body[128];
    size_t size;
    bool queued;
    struct Post *next;
} Post;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t arrived = PTHREAD_COND_INITIALIZER;
static Post *queue;

static enum MHD_Result on_request(void *response, struct MHD_Connection *connection,
                                  const char *url G_GNUC_UNUSED, const char *method G_GNUC_UNUSED,
                                  const char *version G_GNUC_UNUSED, const char *data, size_t *size,
                                  void **slot)
{
    Post *post = *slot;
    if (!post) {
        *slot = g_new0(Post, 1);
    } else if (*size) {
        size_t count = MIN(*size, sizeof post->body - post->size);
        memcpy(post->body + post->size, data, count);
        post->size += count;
        *size = 0;
    } else if (post->queued) {
        g_clear_pointer(slot, g_free);
        return MHD_queue_response(connection, 200, response);
    } else {
        post->connection = connection;
        post->queued = true;
        MHD_suspend_connection(connection);
        pthread_mutex_lock(&lock);
        post->next = queue;
        queue = post;
        pthread_mutex_unlock(&lock);
        pthread_cond_signal(&arrived);
    }
    return MHD_YES;
}

static void commit_queue(sqlite3 *db, sqlite3_stmt *insert)
{
    pthread_mutex_lock(&lock);
    while (!queue)
        pthread_cond_wait(&arrived, &lock);
    Post *batch = g_steal_pointer(&queue);
    pthread_mutex_unlock(&lock);

    sqlite3_exec(db, "BEGIN IMMEDIATE", NULL, NULL, NULL);
    for (Post *post = batch; post; post = post->next) {
        sqlite3_bind_blob(insert, 1, post->body, (int)post->size, SQLITE_STATIC);
        sqlite3_step(insert);
        sqlite3_reset(insert);
    }
    if (sqlite3_exec(db, "COMMIT", NULL, NULL, NULL))
        g_error("%s", sqlite3_errmsg(db));
    while (batch) {
        struct MHD_Connection *connection = batch->connection;
        batch = batch->next;
        MHD_resume_connection(connection);
    }
}

int main(int argc, char **argv)
{
    sqlite3 *db;
    sqlite3_stmt *insert;
    if (argc != 2 || sqlite3_open(argv[1], &db) ||
        sqlite3_exec(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE posts (body)",
                     NULL, NULL, NULL) ||
        sqlite3_prepare_v2(db, "INSERT INTO posts VALUES (?1)", -1, &insert, NULL))
        g_error("give the path of a new database");

    struct sockaddr_in loopback = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct MHD_Daemon *daemon =
        MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request,
                         MHD_create_response_from_buffer(2, "ok", MHD_RESPMEM_PERSISTENT),
                         MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_END);
    printf("Serving at http://127.0.0.1:%d/\n", MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    fflush(stdout);
    for (;;)
        commit_queue(db, insert);
}
