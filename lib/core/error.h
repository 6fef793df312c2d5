/* Errors. A message names the file, the line, the cause and the way out. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define DC_ERROR (dc_error_quark())
GQuark dc_error_quark(void);

typedef enum {
    DC_ERROR_FAILED,
    DC_ERROR_USAGE,     /* a wrong call: exit status 2 */
    DC_ERROR_FORMAT,    /* input that is not what it should be */
    DC_ERROR_LIMIT,     /* input past a stated limit */
    DC_ERROR_NOT_FOUND, /* a file or a thing named by the user */
    DC_ERROR_CONFLICT,  /* it exists already, or has changed meanwhile */
    DC_ERROR_DENIED,
    DC_ERROR_NO_SPACE,
    DC_ERROR_IO,
} DcErrorCode;

/* Sets `error` and returns false, for `return dc_fail(...)`. */
bool dc_fail(GError **error, DcErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same for a failed system call: appends the meaning of errno and picks the code from it. */
bool dc_fail_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Tells the user something on standard error, on a line of its own. Thread-safe. */
void dc_note(const char *format, ...) G_GNUC_PRINTF(1, 2);
