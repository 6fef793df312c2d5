#include "lib/core/lines.h"

#include <stdint.h>

enum { BLOCK_BYTES = 1 << 16 };

struct DcLines {
    char *name;
    FILE *stream;
    GString *buffer;
    size_t start;     /* of what has not been handed out */
    size_t valid_end; /* the buffer is UTF-8 up to here */
    size_t number;
    bool at_end;
};

static DcLines *lines_new(const char *name, FILE *stream)
{
    DcLines *lines = g_new(DcLines, 1);
    *lines = (DcLines){.name = g_strdup(name), .stream = stream, .buffer = g_string_new("")};
    return lines;
}

DcLines *dc_lines_open(const char *path, GError **error)
{
    FILE *stream = fopen(path, "re");
    if (!stream) {
        dc_fail_errno(error, "%s: cannot open", path);
        return NULL;
    }
    return lines_new(path, stream);
}

DcLines *dc_lines_open_text(const char *name, const char *text, size_t length)
{
    return lines_new(name, fmemopen((void *)(length ? text : ""), length, "r"));
}

void dc_lines_free(DcLines *lines)
{
    if (!lines)
        return;
    fclose(lines->stream);
    g_string_free(lines->buffer, true);
    g_free(lines->name);
    g_free(lines);
}

/* Where to start validating: GLib goes a byte at a time, and most files are all ASCII. */
static size_t skip_ascii(const GString *buffer, size_t at)
{
    for (uint64_t word; at + sizeof word <= buffer->len; at += sizeof word) {
        memcpy(&word, buffer->str + at, sizeof word);
        if ((word | (word - 0x0101010101010101U)) & 0x8080808080808080U) /* a NUL stops it too */
            break;
    }
    return at;
}

static bool refill(DcLines *lines, GError **error)
{
    GString *buffer = lines->buffer;
    g_string_erase(buffer, 0, (gssize)lines->start);
    lines->valid_end -= lines->start;
    lines->start = 0;
    size_t kept = buffer->len, wanted = MAX(kept, BLOCK_BYTES);
    if (kept > DC_LINE_MAX_BYTES)
        return dc_fail(error, DC_ERROR_LIMIT, "%s:%zu: the line is longer than the limit of %d MiB",
                       lines->name, lines->number + 1, DC_LINE_MAX_BYTES >> 20);
    g_string_set_size(buffer, kept + wanted);
    size_t count = fread(buffer->str + kept, 1, wanted, lines->stream);
    g_string_set_size(buffer, kept + count);
    if (ferror(lines->stream))
        return dc_fail_errno(error, "%s: cannot read", lines->name);
    lines->at_end = count < wanted;
    const char *valid_end = NULL;
    lines->valid_end = skip_ascii(buffer, lines->valid_end);
    g_utf8_validate_len(buffer->str + lines->valid_end, buffer->len - lines->valid_end, &valid_end);
    lines->valid_end = (size_t)(valid_end - buffer->str);
    return true;
}

int dc_lines_next(DcLines *lines, DcLine *line, GError **error)
{
    const char *text = NULL;
    size_t length = 0;
    for (;;) {
        text = lines->buffer->str + lines->start;
        length = strcspn(text, "\r\n");
        /* One byte past the ending must be there too: it tells CR from CRLF. */
        if (lines->at_end || lines->start + length + 1 < lines->buffer->len)
            break;
        if (!refill(lines, error))
            return -1;
    }
    if (lines->start == lines->buffer->len)
        return 0;
    lines->number++;
    size_t end = lines->start + length;
    if (end > lines->valid_end || (text[length] == '\0' && end < lines->buffer->len)) {
        dc_fail(error, DC_ERROR_FORMAT, "%s:%zu: is not UTF-8 text; save it as UTF-8", lines->name,
                lines->number);
        return -1;
    }
    size_t ending = text[length] == '\0' ? 0 : text[length] == '\r' && text[length + 1] == '\n' ? 2 : 1;
    size_t mark = dc_text_mark_length(text, length);
    *line = (DcLine){.text = text + mark, .length = length - mark, .ending = ending, .number = lines->number};
    lines->start = end + ending;
    return 1;
}
