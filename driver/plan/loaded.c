// A module and a plot script are code, and a run may come from anyone. So a run leads back only to
// the very folder that it was made from, which a path alone does not prove, and to a module in it.
#include "loaded.h"

#include "core/error.h"
#include "driver/base/case_files.h"
#include "module.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The inode and the time of birth, which no copy of the folder has. NULL if it is absent.
static const char *identity(hx_arena *arena, const char *folder)
{
    struct statx status = {0};
    if (statx(AT_FDCWD, folder, 0, STATX_INO | STATX_BTIME, &status) != 0) {
        return NULL;
    }
    return hx_format(arena, "i%llx-%llx-%x", status.stx_ino,
                     (unsigned long long)status.stx_btime.tv_sec, status.stx_btime.tv_nsec);
}

void loaded_record(run_folder *folder, const hx_case *study)
{
    hx_arena *arena = folder->arena;
    const char *own = case_folder(study->name);
    const char *module = module_path(arena, study);
    const char *id = module ? identity(arena, own) : NULL;
    if (id) {
        folder_fact(folder, hx_format(arena, "%s.module", study->name), module);
        folder_fact(folder, hx_format(arena, "%s.folder", study->name), own);
        folder_fact(folder, hx_format(arena, "%s.folder_id", study->name), id);
    }
}

typedef struct recall {
    hx_arena *arena;
    catalog *known;
    const hx_table *facts;
    const char *name;
} recall;

static const char *fact(const recall *job, const char *key)
{
    return facts_value(job->facts, hx_format(job->arena, "%s.%s", job->name, key));
}

static void recall_case(void *argument)
{
    const recall *job = argument;
    const char *folder = fact(job, "folder");
    const char *id = identity(job->arena, folder);
    if (!id || strcmp(id, fact(job, "folder_id")) != 0) {
        hx_reject("the folder that it was run from, %s, is not here", folder);
    }
    case_files_add(job->arena, job->name, folder);
    const char *module = fact(job, "module");
    const char *inside = hx_format(job->arena, "%s/", folder);
    char absolute[PATH_MAX];
    if (!realpath(module, absolute) || strncmp(absolute, inside, strlen(inside)) != 0) {
        hx_reject("there is no module %s within %s", module, folder);
    }
    const hx_case *study = module_load(job->arena, absolute).study;
    if (!study) {
        hx_reject("%s no longer exports a case", module);
    }
    catalog_add(job->arena, job->known, study);
}

void loaded_recall(hx_arena *arena, catalog *known, const char *folder)
{
    if (access(hx_format(arena, "%s/run.csv", folder), F_OK) != 0) {
        return;
    }
    recall job = {arena, known, folder_facts(arena, folder), NULL};
    for (size_t row = 0; row < hx_table_rows(job.facts); row++) {
        const strings key = strings_split(arena, hx_table_text(job.facts, row, "key"), '.');
        job.name = key.items[0];
        error caught;
        if (key.count == 2 && strcmp(key.items[1], "folder_id") == 0 &&
            !catalog_lookup(known, job.name) && error_catch(recall_case, &job, &caught)) {
            fprintf(stderr, "harness: warning: the case %s needs its --load: %s\n", job.name,
                    caught.message);
        }
    }
}
