/* A slow or full disk, for LD_PRELOAD.
 *
 *     DISK_SYNC_MS=5        adds to each sync
 *     DISK_FULL_WHILE=PATH  while PATH exists, files cannot grow and folders cannot be made */
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define NEXT(name) ((typeof(&(name)))dlsym(RTLD_NEXT, #name))

static void wait_for_disk(void)
{
    const char *milliseconds = getenv("DISK_SYNC_MS");
    if (milliseconds)
        usleep(1000 * strtol(milliseconds, NULL, 10));
}

int fsync(int fd)
{
    wait_for_disk();
    return NEXT(fsync)(fd);
}

int fdatasync(int fildes)
{
    wait_for_disk();
    return NEXT(fdatasync)(fildes);
}

static bool is_full(void)
{
    const char *flag = getenv("DISK_FULL_WHILE");
    if (!flag || access(flag, F_OK) != 0)
        return false;
    errno = ENOSPC;
    return true;
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    static typeof(&pwrite64) next;
    struct stat status;
    if (is_full() && fstat(fd, &status) == 0 && offset + (off64_t)n > status.st_size)
        return -1;
    if (!next)
        next = NEXT(pwrite64);
    return next(fd, buf, n, offset);
}

int mkdir(const char *path, mode_t mode)
{
    return access(path, F_OK) != 0 && is_full() ? -1 : NEXT(mkdir)(path, mode);
}
