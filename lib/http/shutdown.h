/* Running until the user says stop. */
#pragma once
#include <stdbool.h>

/* From now on the first SIGINT or SIGTERM asks for a shutdown; the same signal again ends the process. */
void dc_shutdown_catch_signals(void);
/* Asks for one from any thread, as a Quit button would. */
void dc_shutdown_request(void);
/* True once one has been asked for, false after `milliseconds`; -1 waits for ever. */
bool dc_shutdown_wait(int milliseconds);
