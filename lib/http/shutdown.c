#include "lib/http/shutdown.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stddef.h>
#include <sys/eventfd.h>

/* Never read, so it stays ready once written. */
static int asked = -1;

void dc_shutdown_request(void)
{
    eventfd_write(asked, 1);
}

static void on_signal(int number)
{
    (void)number;
    dc_shutdown_request();
}

void dc_shutdown_catch_signals(void)
{
    asked = eventfd(0, EFD_CLOEXEC);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool dc_shutdown_wait(int milliseconds)
{
    struct pollfd wanted = {.fd = asked, .events = POLLIN};
    int ready;
    do
        ready = poll(&wanted, 1, milliseconds);
    while (ready < 0 && errno == EINTR);
    return ready > 0;
}
