/* The volunteer's page and the routes behind it, on loopback under a secret address. */
#pragma once
#include "collector/device/source.h"
#include "collector/spool/spool.h"

typedef struct {
    DcSourceOptions source;
    const char *scene; /* suggested to the page; may be NULL */
    int port;          /* 0 for any free one */
    bool opens_browser;
} DcViewfinderOptions;

/* Prints the page's address, and serves it until Ctrl+C or its Quit button. */
bool dc_viewfinder_run(const DcSpool *spool, const DcViewfinderOptions *options, GError **error);
