#include "collector/device/replay.h"

#include "lib/camera/import.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_INDEX_BYTES = 256 << 20 };

const char *dc_replay_path(void)
{
    return g_getenv("FAKENECT_PATH");
}

static bool check_entry(const char *folder, const char *name, GError **error)
{
    if (!g_regex_match_simple("^[adr]-[0-9.]+-[0-9]+\\.[a-z]+$", name, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY,
                              0))
        return dc_fail(error, DC_ERROR_FORMAT,
                       strchr(name, '\r')
                           ? "fakenect cannot read Windows line endings; save the file with Unix ones"
                           : "not the name of a frame, such as d-1000.5-2002155.pgm");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return dc_fail_errno(error, "cannot read %s", path);
    char header[64] = "";
    struct stat status = {0};
    bool is_image = name[0] != 'a';
    if (fstat(fileno(file), &status) != 0 || (is_image && !fgets(header, sizeof header, file)))
        status.st_size = 0;
    fclose(file);
    /* It makes do with accelerometer data of any size, as older recorders wrote it. */
    if (!is_image)
        return status.st_size > 0 || dc_fail(error, DC_ERROR_FORMAT, "%s is empty", name);
    gint64 expected = (gint64)DC_KINECT_WIDTH * DC_KINECT_HEIGHT * (name[0] == 'd' ? 2 : 3);
    gint64 found = strchr(header, '\n') ? status.st_size - (gint64)strlen(header) : 0;
    return found == expected ||
           dc_fail(error, DC_ERROR_FORMAT,
                   "%s has %" G_GINT64_FORMAT " bytes of data where fakenect needs %" G_GINT64_FORMAT
                   "; it is cut short, or its header is not one line",
                   name, found, expected);
}

bool dc_replay_check(const char *path, GError **error)
{
    g_autofree char *index_path = g_build_filename(path, "INDEX.txt", NULL);
    g_autoptr(GBytes) index = dc_file_read(index_path, MAX_INDEX_BYTES, error);
    if (!index)
        return false;
    g_autofree char *text = g_strndup(g_bytes_get_data(index, NULL), g_bytes_get_size(index));
    g_autoptr(GHashTable) checked = g_hash_table_new(g_str_hash, g_str_equal);
    char *rest = text, *name;
    for (int line = 1; (name = strsep(&rest, "\n")) && *name; line++) {
        if (g_hash_table_add(checked, name) && !check_entry(path, name, error)) {
            g_prefix_error(error, "%s:%d: ", index_path, line);
            return false;
        }
    }
    return true;
}

bool dc_replay_calibration(const char *path, DcCalibration *calibration, GError **error)
{
    g_autofree char *file = g_build_filename(path, "device.json", NULL);
    *calibration = dc_calibration_nominal();
    return !g_file_test(file, G_FILE_TEST_EXISTS) ||
           dc_calibration_import((const char *[]){file, NULL}, calibration, error);
}

int dc_replay_divert_output(void)
{
    fflush(stdout);
    int saved = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    if (saved >= 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    return saved;
}

void dc_replay_restore_output(int saved)
{
    if (saved < 0)
        return;
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
}
