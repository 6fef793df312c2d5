/* Lines of a text file of any size, whatever their ending: LF, CRLF or CR. */
#pragma once
#include "lib/core/file.h"

enum { DC_LINE_MAX_BYTES = 16 << 20 };

typedef struct DcLines DcLines;

DcLines *dc_lines_open(const char *path, GError **error);
/* `text` must outlive the reader; `name` stands in messages. */
DcLines *dc_lines_open_text(const char *name, const char *text, size_t length);
void dc_lines_free(DcLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcLines, dc_lines_free)

typedef struct {
    const char *text; /* valid UTF-8 without a byte-order mark, until the next line; not NUL-ended */
    size_t length;
    size_t ending; /* bytes of line ending after `length`; 0 on an unended last line */
    size_t number; /* from 1 */
} DcLine;

/* 1, or 0 at the end, or -1 with `error` set. */
int dc_lines_next(DcLines *lines, DcLine *line, GError **error);
