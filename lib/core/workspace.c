#include "lib/core/workspace.h"

#include <glib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

void *dc_workspace_reserve(DcWorkspace *workspace, size_t size)
{
    if (!workspace->memory || size > workspace->size) {
        dc_workspace_clear(workspace);
        size_t pages = size / HUGE_PAGE + 1;
        *workspace = (DcWorkspace){g_aligned_alloc(pages, HUGE_PAGE, HUGE_PAGE), pages * HUGE_PAGE};
        madvise(workspace->memory, workspace->size, MADV_HUGEPAGE);
    }
    return workspace->memory;
}

void dc_workspace_clear(DcWorkspace *workspace)
{
    g_aligned_free(workspace->memory);
    *workspace = (DcWorkspace){0};
}
