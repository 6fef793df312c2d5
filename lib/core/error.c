#include "lib/core/error.h"

#include "lib/core/print.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

G_DEFINE_QUARK(depthcrowd, dc_error)

bool dc_fail(GError **error, DcErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(DC_ERROR, code, format, arguments));
    va_end(arguments);
    return false;
}

static DcErrorCode code_of_errno(int number)
{
    switch (number) {
    case ENOENT:
        return DC_ERROR_NOT_FOUND;
    case EACCES:
    case EPERM:
        return DC_ERROR_DENIED;
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return DC_ERROR_NO_SPACE;
    default:
        return DC_ERROR_IO;
    }
}

bool dc_fail_errno(GError **error, const char *format, ...)
{
    int number = errno;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    DcErrorCode code = code_of_errno(number);
    return dc_fail(error, code, "%s: %s%s", what, g_strerror(number),
                   code == DC_ERROR_NO_SPACE ? "; free some space and try again" : "");
}

static char *format_printable(const char *format, va_list arguments)
{
    char *text = g_strdup_vprintf(format, arguments);
    for (char *c = text; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\n' && *c != '\t')
            *c = '?';
    return text;
}

void dc_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_printable(format, arguments);
    va_end(arguments);
    fputs(text, stdout);
}

void dc_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_printable(format, arguments);
    va_end(arguments);
    const char *erase_progress_bar = isatty(STDERR_FILENO) ? "\r\033[K" : "";
    fprintf(stderr, "%s%s\n", erase_progress_bar, text);
}
