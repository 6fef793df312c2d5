/* Decimal numbers to and from text, exactly and faster than the C library for the usual short ones. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { DC_EXACT = -1, DC_NUMBER_SIZE = 40 };

/* True if all `length` bytes spell one finite decimal number. */
bool dc_number_parse(const char *text, size_t length, double *value);

/* Writes at most `decimals` (up to 9) places without trailing zeros, or with DC_EXACT the shortest
 * text that reads back as `value`. Returns `buffer`. */
char *dc_number_format(char buffer[DC_NUMBER_SIZE], double value, int decimals);

/* 1/0, true/false, yes/no or on/off, in any letter case; empty is false. */
bool dc_flag_parse(const char *text, bool *value);
