/* A program's commands, described for people and for shells. All print to standard output. */
#pragma once
#include "lib/core/command.h"

/* `commands` holds DcCommand pointers in order of rank. */
void dc_manual_print_overview(const DcProgram *program, const GPtrArray *commands);
void dc_manual_print_help(const DcProgram *program, const DcCommand *command);
void dc_manual_print_man_page(const DcProgram *program, const GPtrArray *commands);
void dc_manual_print_markdown(const DcProgram *program, const GPtrArray *commands);
void dc_manual_print_bash_completion(const DcProgram *program, const GPtrArray *commands);
