/* The API's description: the files of schemas/openapi/ as one document. */
#pragma once
#include "lib/core/json.h"

/* Built on the first call, which must come before any thread starts. */
json_t *dc_openapi(void);

/* What `node` refers to with "$ref", or else `node` itself. */
json_t *dc_openapi_resolve(json_t *node);

/* A new object of each setting's default. */
json_t *dc_openapi_default_settings(void);
