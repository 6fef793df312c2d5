/* A large block of scratch memory that is reused and only grows. It asks for huge pages: touching a fresh
 * 4 KiB page can cost more than the arithmetic done on it. Start with {0}. */
#pragma once
#include <stddef.h>

typedef struct {
    void *memory;
    size_t size;
} DcWorkspace;

/* At least `size` bytes, aligned for any vector. Growing loses the contents. */
void *dc_workspace_reserve(DcWorkspace *workspace, size_t size);
void dc_workspace_clear(DcWorkspace *workspace);
