/* Checks requests against the API's JSON Schemas. It knows the keywords that they use: $ref, type, enum,
 * minimum, maximum, minLength, maxLength, pattern, items, minItems, maxItems, properties, required,
 * additionalProperties and default. */
#pragma once
#include "lib/core/json.h"

typedef struct DcSchema DcSchema;

/* Reads the keywords once, so that checking looks nothing up. `json` must outlive the result. */
DcSchema *dc_schema_new(json_t *json);
void dc_schema_free(DcSchema *schema);

/* Also adds the defaults of absent members, except in an object marked "x-partial".
 * `name` stands for the value in messages. */
bool dc_schema_check(const DcSchema *schema, json_t *value, const char *name, GError **error);

/* What `text`, from a path or a query, stands for under the schema's type. */
json_t *dc_schema_read_text(const DcSchema *schema, const char *text);
