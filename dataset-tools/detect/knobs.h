/* Settings that are still being chosen. */
#pragma once
#ifndef knob
#define knob(name, value) (value)
#endif
