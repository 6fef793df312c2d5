/* Subcommands. One description drives parsing, --help, the man page and shell completion. */
#pragma once
#include "lib/core/error.h"

enum { DC_ANY_NUMBER = G_MAXINT };

typedef struct {
    char **operands; /* NULL-ended */
    int count;
    bool json; /* --json was given */
} DcCall;

typedef struct {
    const char *name;
    int rank;             /* place in the list of commands, lowest first */
    const char *usage;    /* what follows the name: "DATASET -o OUT" */
    const char *summary;  /* one line, no full stop */
    const char *details;  /* paragraphs wrapped at 80 columns; may be NULL */
    const char *examples; /* whole command lines */
    int min_operands, max_operands;
    const GOptionEntry *options; /* may be NULL; paths are G_OPTION_ARG_FILENAME */
    bool has_json;               /* takes --json */
    bool has_threads;            /* takes --threads, which sets dc_threads() */
    /* On failure the message is printed; DC_ERROR_USAGE exits with 2, all else with 1. */
    bool (*run)(const DcCall *call, GError **error);
} DcCommand;

/* Each command is one file in its program's cli/ folder, and ends with DC_COMMAND(command). */
#define DC_COMMAND(command) \
    __attribute__((constructor)) static void register_##command(void) \
    { \
        dc_command_register(&(command)); \
    }
void dc_command_register(const DcCommand *command);

typedef struct {
    const char *name;
    const char *summary;
    const char *default_command; /* run when none is named; may be NULL */
} DcProgram;

/* The whole of main(). */
int dc_program_run(const DcProgram *program, int argc, char **argv);

/* Finds `value` in the NULL-ended `choices`; NULL leaves `*choice` at its default. */
bool dc_option_choice(const char *option, const char *value, const char *const *choices, int *choice,
                      GError **error);
/* A usage error unless `value` was given. `option` reads like "-o BOXES.csv". */
bool dc_option_require(const char *option, const char *value, GError **error);

/* The command's own options followed by the common ones: an array of GOptionEntry, ended by an empty one. */
GArray *dc_command_options(const DcCommand *command);
