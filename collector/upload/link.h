/* An invitation: SERVER/volunteer#token=TOKEN. */
#pragma once
#include "lib/core/error.h"

typedef struct {
    char *server; /* without a slash at the end */
    char *token;
    bool is_nearby; /* this computer or its own network */
} DcLink;

/* Finds the link in what was pasted. Plain HTTP is refused unless the server is nearby. */
bool dc_link_parse(const char *text, DcLink *link, GError **error);
char *dc_link_text(const DcLink *link);
void dc_link_clear(DcLink *link);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DcLink, dc_link_clear)
