#include "annotator-server/storage/lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

int dc_project_lock(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "lock", NULL);
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0) {
        dc_fail_errno(error, "cannot write to %s", folder);
    } else if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        dc_fail(error, DC_ERROR_CONFLICT, "%s is in use by another depthcrowd-server; stop that first",
                folder);
        close(lock);
        lock = -1;
    }
    return lock;
}
