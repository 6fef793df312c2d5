/* Reading files, and writing files and folders whole or not at all. */
#pragma once
#include "lib/core/error.h"

#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* The bytes of a file or pipe, followed by a NUL that is not counted. Refuses more than `max_bytes`. */
GBytes *dc_file_read(const char *path, size_t max_bytes, GError **error);

/* The same for UTF-8 text: drops a byte-order mark and refuses other encodings. `length` may be NULL. */
char *dc_file_read_text(const char *path, size_t max_bytes, size_t *length, GError **error);

/* The length of the byte-order mark that `text` starts with, or 0. */
static inline size_t dc_text_mark_length(const char *text, size_t length)
{
    return length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

/* The names in a folder, without dot-files, in byte order. */
GPtrArray *dc_folder_list(const char *path, GError **error);

/* Makes a folder and its parents. */
bool dc_folder_make(const char *path, GError **error);

/* Makes the creation, renaming or removal of the folder's entries survive power loss. */
bool dc_folder_sync(const char *path, GError **error);

/* Removes a file, or a folder with all in it, without following links. A missing path is fine. */
bool dc_path_remove(const char *path, GError **error);

/* Fails if writing `output` would replace `input`, or a folder that holds it. */
bool dc_path_check_apart(const char *output, const char *input, GError **error);

typedef enum {
    DC_WRITE_DEFAULT = 0,
    DC_WRITE_DURABLE = 1 << 0, /* on disk before the call returns */
    DC_WRITE_PRIVATE = 1 << 1, /* readable by its owner alone */
    DC_WRITE_REPLACE = 1 << 2, /* folders only: may replace one that has content */
} DcWriteFlags;

/* A file that takes its name only when committed; freeing it before leaves nothing behind.
 * Parent folders are made. "-" is standard output; devices and pipes are written in place. */
typedef struct DcOutput DcOutput;
DcOutput *dc_output_open(const char *path, DcWriteFlags flags, GError **error);
/* Write errors on the stream need no check: commit reports them. */
FILE *dc_output_stream(DcOutput *output);
bool dc_output_commit(DcOutput *output, GError **error);
void dc_output_free(DcOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcOutput, dc_output_free)

bool dc_file_write(const char *path, const void *data, size_t size, DcWriteFlags flags, GError **error);
bool dc_file_copy(const char *from, const char *to, DcWriteFlags flags, GError **error);

/* The same for a folder: fill dc_staging_path(), then commit. A target with content is refused. */
typedef struct DcStaging DcStaging;
DcStaging *dc_staging_open(const char *path, DcWriteFlags flags, GError **error);
const char *dc_staging_path(const DcStaging *staging);
bool dc_staging_commit(DcStaging *staging, GError **error);
void dc_staging_free(DcStaging *staging);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcStaging, dc_staging_free)
