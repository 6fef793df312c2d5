/* Serves the labelling page on loopback. */
#pragma once
#include "dataset-tools/video/scene/scene.h"

/* Prints the address, and runs until interrupted. `port` 0 is any free one. */
bool dc_serve_label_page(const DcVideoScene *scene, int port, bool opens_browser, GError **error);
