#include "lib/io/watch.h"

#include "lib/base/base.h"

#include <sys/stat.h>
#include <unistd.h>

/* An input that is missing will be reported by its reader. */
uint64_t gp_watch_size_up(gp_watch *watch, const char *path, int descriptor)
{
    struct stat status;
    if (!watch->is_on || (path ? stat(path, &status) : fstat(descriptor, &status)) != 0) {
        return 0;
    }
    if (S_ISREG(status.st_mode)) {
        return (uint64_t)status.st_size;
    }
    watch->has_unsized_input = true;
    if (!path && isatty(descriptor)) {
        watch->has_typed_input = true;
    }
    return 0;
}

gp_tally gp_tally_for(gp_watch *watch)
{
    return (gp_tally){.watch = watch->is_on ? watch : NULL, .end = UINT64_MAX};
}

void gp_tally_reach(gp_tally *tally, uint64_t offset)
{
    offset = gp_min(offset, tally->end);
    if (tally->watch && offset > tally->reached) {
        tally->watch->done += offset - tally->reached;
        tally->reached = offset;
    }
}

void gp_tally_end_at(gp_tally *tally, uint64_t end)
{
    end = gp_max(end, tally->reached);
    if (tally->watch) {
        tally->watch->total += end - tally->end; /* which wraps around to take away */
    }
    tally->end = end;
}
