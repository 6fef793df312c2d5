/* Listening sockets. They are opened here, as libmicrohttpd does not say why it could not. */
#include "lib/http/internal.h"

#include <netdb.h>
#include <sys/un.h>
#include <unistd.h>

static int open_socket(const struct sockaddr *address, socklen_t size, const char *name, GError **error)
{
    int on = 1;
    int fd = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(fd, address, size) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    if (errno == EADDRINUSE)
        dc_fail(error, DC_ERROR_CONFLICT, "%s is in use by another program; choose another port", name);
    else
        dc_fail_errno(error, "cannot listen on %s", name);
    if (fd >= 0)
        close(fd);
    return -1;
}

bool dc_listen_tcp(const char *address, DcListener *listener, GError **error)
{
    const char *colon = strrchr(address, ':');
    if (!colon || colon == address || !g_ascii_string_to_unsigned(colon + 1, 10, 0, 65535, NULL, NULL))
        return dc_fail(error, DC_ERROR_USAGE, "\"%s\" is not an address and port, such as 127.0.0.1:8080",
                       address);
    int length = (int)(colon - address);
    bool bracketed = address[0] == '[' && colon[-1] == ']';
    g_autofree char *host = g_strndup(address + bracketed, length - 2 * bracketed);

    struct addrinfo *found;
    int status = getaddrinfo(host, colon + 1, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (status)
        return dc_fail(error, DC_ERROR_USAGE, "cannot listen on %s: %s", address, gai_strerror(status));
    listener->socket = open_socket(found->ai_addr, found->ai_addrlen, address, error);
    freeaddrinfo(found);
    if (listener->socket < 0)
        return false;

    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } bound = {0};
    getsockname(listener->socket, &bound.any, &(socklen_t){sizeof bound});
    bool v4 = bound.any.sa_family == AF_INET;
    listener->loopback =
        v4 ? ntohl(bound.v4.sin_addr.s_addr) >> 24 == 127 : IN6_IS_ADDR_LOOPBACK(&bound.v6.sin6_addr);
    listener->authority =
        g_strdup_printf("%.*s:%d", length, address, ntohs(v4 ? bound.v4.sin_port : bound.v6.sin6_port));
    return true;
}

bool dc_listen_unix(const char *path, DcListener *listener, GError **error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (g_strlcpy(address.sun_path, path, sizeof address.sun_path) >= sizeof address.sun_path)
        return dc_fail(error, DC_ERROR_LIMIT, "%s: the path is too long for a socket", path);
    listener->socket = open_socket((struct sockaddr *)&address, sizeof address, path, error);
    listener->loopback = true;
    listener->authority = g_strdup("localhost");
    return listener->socket >= 0;
}
