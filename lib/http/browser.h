/* Showing a local page to the user. */
#pragma once

/* Asks the desktop, if there is one, to open `url`. Failure is silent: callers print the address too. */
void dc_open_in_browser(const char *url);
