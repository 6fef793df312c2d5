/* A count with its noun: printf("%lld %s", DC_COUNTED(count, "view", "views")). */
#pragma once

#define DC_COUNTED(count, one, many) (long long)(count), ((count) == 1 ? (one) : (many))
