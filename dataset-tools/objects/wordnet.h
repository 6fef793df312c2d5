/* Nouns and their hypernyms from WordNet's database files: in $WNSEARCHDIR, or where Debian's wordnet-base
 * puts them. */
#pragma once
#include "lib/core/error.h"

typedef struct DcWordNet DcWordNet;

/* NULL if it is not installed. */
DcWordNet *dc_wordnet_open(void);
void dc_wordnet_free(DcWordNet *wordnet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcWordNet, dc_wordnet_free)

typedef struct {
    char *id;    /* such as "mouse.n.04" */
    char *gloss; /* its definition */
    char **path; /* from "entity" down to the sense itself */
} DcSense;

void dc_sense_clear(DcSense *sense);

/* False if there is no such sense. */
bool dc_wordnet_find(const DcWordNet *wordnet, const char *id, DcSense *sense);

/* The senses (DcSense) that a class name may have, likeliest first: things and foods before all else. A name
 * that WordNet lacks is tried in the singular, as one word, and then without its first words. */
GArray *dc_wordnet_senses(const DcWordNet *wordnet, const char *name);
