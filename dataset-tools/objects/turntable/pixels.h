/* Operations on a map with one byte of flags for each pixel. */
#pragma once
#include "lib/image/image.h"

/* Steps to the nearest pixel that has one of `bits` or, with `absent`, none of them; diagonal
 * steps count, and the limit is 255. Free with g_free. */
uint8_t *dc_flags_distance(const DcImage *flags, uint8_t bits, bool absent);

/* Fills `members` with the 4-connected pixels round `seed` that have one of `bits`, clears those bits on
 * them, and returns their number. */
int dc_flags_take_blob(DcImage *flags, int seed, uint8_t bits, int *members);
