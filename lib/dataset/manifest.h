/* The file that marks a folder as a release. */
#pragma once

#define DC_MANIFEST_FILE "manifest.json"
#define DC_RELEASE_FORMAT "depthcrowd-release"
enum { DC_RELEASE_FORMAT_VERSION = 1, DC_MAX_MANIFEST_BYTES = 64 << 20 };
