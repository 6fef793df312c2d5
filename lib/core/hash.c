#include "lib/core/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <unistd.h>

static void finish(struct sha256_ctx *context, char hex[DC_SHA256_HEX_SIZE])
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(context, sizeof digest, digest);
    base16_encode_update(hex, sizeof digest, digest);
    hex[DC_SHA256_HEX_SIZE - 1] = '\0';
}

void dc_sha256(const void *data, size_t size, char hex[DC_SHA256_HEX_SIZE])
{
    struct sha256_ctx context;
    sha256_init(&context);
    sha256_update(&context, size, data);
    finish(&context, hex);
}

bool dc_sha256_file(const char *path, char hex[DC_SHA256_HEX_SIZE], GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return dc_fail_errno(error, "%s: cannot open", path);
    struct sha256_ctx context;
    sha256_init(&context);
    uint8_t block[1 << 16];
    ssize_t count = 0;
    while ((count = TEMP_FAILURE_RETRY(read(fd, block, sizeof block))) > 0)
        sha256_update(&context, count, block);
    bool is_read = count == 0 || dc_fail_errno(error, "%s: cannot read", path);
    close(fd);
    finish(&context, hex);
    return is_read;
}

char *dc_random_hex(size_t bytes)
{
    uint8_t secret[64];
    g_assert(bytes <= sizeof secret);
    if (getentropy(secret, bytes) != 0)
        g_error("no source of randomness: %s", g_strerror(errno));
    char *hex = g_malloc0(2 * bytes + 1);
    base16_encode_update(hex, bytes, secret);
    return hex;
}
