// Hashes kernel sources, so that a recorded run can tell that they have changed since.
#include "kernels.h"

#include "driver/base/case_files.h"
#include "driver/base/install.h"
#include "facts.h"

#include <harness/file.h>

#include <fnmatch.h>
#include <fts.h>
#include <inttypes.h>
#include <string.h>

static uint64_t hash_file(hx_arena *parent, const char *path)
{
    hx_arena *arena = hx_arena_new(parent);
    hx_file *file = hx_file_open(arena, path);
    uint64_t hash = 0;
    for (const char *line; (line = hx_file_line(file));) {
        hash = facts_hash(hash, line);
    }
    hx_arena_free(arena);
    return hash;
}

static void close_walk(void *walk)
{
    fts_close(walk);
}

// A sum, so that the order of the files does not matter. Unless `whole`, the only folder that it
// enters is kernels/: a user's others may hold builds, runs or anything else.
static uint64_t hash_folder(hx_arena *arena, const char *folder, const char *pattern,
                            const bool whole)
{
    char *roots[] = {hx_format(arena, "%s", folder), NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL, NULL);
    if (!walk) {
        hx_skip("cannot list %s", roots[0]);
    }
    hx_arena_defer(arena, close_walk, walk);
    uint64_t sum = 0;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (!whole && entry->fts_level == 1 && strcmp(entry->fts_name, "kernels") != 0) {
            fts_set(walk, entry, FTS_SKIP);
        }
        if (entry->fts_info == FTS_F && fnmatch(pattern, entry->fts_name, FNM_EXTMATCH) == 0) {
            sum += hash_file(arena, entry->fts_path);
        }
    }
    return sum;
}

const char *kernels_fingerprint(hx_arena *arena, const char *name)
{
    hx_arena *scratch = hx_arena_new(arena);
    static const char sources[] = "*.@(cl|cu|h)";
    const char *ours = install_data_path(scratch, hx_format(scratch, "cases/%s", name));
    const char *shipped = install_data_path(scratch, hx_format(scratch, "library/%s", name));
    const char *own = case_folder(name);
    const uint64_t hash =
        hash_folder(scratch, install_data_path(scratch, "backends"), "*.cl", true) +
        hash_folder(scratch, ours, sources, true) + hash_folder(scratch, shipped, sources, true) +
        hash_folder(scratch, install_data_path(scratch, "library/include"),
                    hx_format(scratch, "%s.h", name), true) +
        (own ? hash_folder(scratch, own, sources, false) : 0);
    hx_arena_free(scratch);
    return hx_format(arena, "%016" PRIx64, hash);
}
