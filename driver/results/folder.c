// Claims a folder for a run. An earlier result is never overwritten.
#include "folder.h"

#include "driver/base/host.h"

#include <harness/file.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool make_new(const char *path)
{
    if (mkdir(path, 0777) == 0) {
        return true;
    }
    if (errno != EEXIST) {
        record_cannot_create(path);
    }
    return false;
}

void folder_make(hx_arena *arena, const char *path)
{
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        make_new(hx_format(arena, "%.*s", (int)(slash - path), path));
    }
    make_new(path);
}

static const char *make_dated(hx_arena *arena)
{
    char stamp[32];
    const time_t now = time(NULL);
    struct tm local;
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&now, &local));
    make_new("results");
    const char *path = hx_format(arena, "results/%s", stamp);
    for (unsigned attempt = 2; !make_new(path); attempt++) {
        path = hx_format(arena, "results/%s-%u", stamp, attempt);
    }
    return path;
}

// A POSIX lock holds across the machines that share a file system, and no worker inherits it. It
// needs a file of its own, because closing any descriptor of a file drops the process's locks.
static const char *lock_path(hx_arena *arena, const char *folder)
{
    return hx_format(arena, "%s/.lock", folder);
}

static void unlock(void *descriptor)
{
    close(*(int *)descriptor);
}

static HX_NORETURN void reject_in_use(const char *path)
{
    hx_reject("--out %s: another run is writing to the folder", path);
}

void folder_lock(hx_arena *arena, const char *path)
{
    int *descriptor = hx_alloc(arena, 1, sizeof *descriptor);
    *descriptor = open(lock_path(arena, path), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*descriptor < 0) {
        record_cannot_create(hx_format(arena, "files in %s", path));
    }
    hx_arena_defer(arena, unlock, descriptor);
    if (fcntl(*descriptor, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0) {
        if (errno == EACCES || errno == EAGAIN) {
            reject_in_use(path);
        }
        fprintf(stderr, "harness: warning: cannot lock %s: %s; never resume it while it runs\n",
                path, strerror(errno));
    }
}

bool folder_in_use(hx_arena *arena, const char *path)
{
    struct flock lock = {.l_type = F_RDLCK};
    const int descriptor = open(lock_path(arena, path), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    const bool locked = fcntl(descriptor, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(descriptor);
    return locked;
}

bool folder_is_run(hx_arena *arena, const char *path)
{
    return access(hx_format(arena, "%s/run.csv", path), F_OK) == 0 &&
           (access(lock_path(arena, path), F_OK) == 0 ||
            access(hx_format(arena, "%s/samples.csv", path), F_OK) == 0);
}

static void require_empty(hx_arena *arena, const char *path)
{
    if (host_list(arena, path).count) {
        hx_reject("--out %s: the folder is not empty, and results are never overwritten", path);
    }
}

const char *folder_claim(hx_arena *arena, const char *wanted)
{
    if (wanted) {
        folder_make(arena, wanted);
        if (folder_in_use(arena, wanted)) {
            reject_in_use(wanted);
        }
        require_empty(arena, wanted); // so that no lock is left in a folder that is not ours
    }
    const char *path = wanted ? wanted : make_dated(arena);
    folder_lock(arena, path);
    require_empty(arena, path);
    return path;
}

static run_folder open_files(hx_arena *arena, const char *path, const bool save,
                             record_file *(*open_file)(hx_arena *, const char *, const strings *))
{
    run_folder folder = {.arena = arena, .path = path};
    const strings facts = strings_split(arena, FACTS_HEADING, ',');
    const strings samples = strings_split(arena, SAMPLES_HEADING, ',');
    folder.facts_file = open_file(arena, hx_format(arena, "%s/run.csv", path), &facts);
    folder.samples = open_file(arena, hx_format(arena, "%s/samples.csv", path), &samples);
    if (save) {
        folder.outputs = hx_format(arena, "%s/outputs", path);
        make_new(folder.outputs);
    }
    return folder;
}

run_folder folder_create(hx_arena *arena, const char *wanted, const bool save)
{
    run_folder folder = open_files(arena, folder_claim(arena, wanted), save, record_file_create);
    folder.facts = facts_new(arena);
    folder_fact(&folder, "format_version", hx_format(arena, "%d", RESULTS_FORMAT_VERSION));
    return folder;
}

run_folder folder_reopen(hx_arena *arena, const char *path, const bool save, const fact_list *facts)
{
    run_folder folder = open_files(arena, path, save, record_file_open);
    folder.facts = *facts;
    return folder;
}

static void write_facts_from(const run_folder *folder, const size_t first)
{
    builder records = {.arena = hx_arena_new(folder->arena)};
    facts_encode(&folder->facts, first, &records);
    record_file_append(folder->facts_file, &records);
    hx_arena_free(records.arena);
}

void folder_fact(run_folder *folder, const char *key, const char *value)
{
    if (facts_add(&folder->facts, key, value)) {
        write_facts_from(folder, folder->facts.keys.count - 1);
    }
}

void folder_add_facts(run_folder *folder, const fact_list *more)
{
    const size_t first = folder->facts.keys.count;
    for (size_t i = 0; i < more->keys.count; i++) {
        facts_add(&folder->facts, more->keys.items[i], more->values.items[i]);
    }
    write_facts_from(folder, first);
}

const hx_table *folder_facts(hx_arena *arena, const char *path)
{
    const char *facts = hx_format(arena, "%s/run.csv", path);
    if (access(facts, F_OK) != 0) {
        hx_reject("%s is not a run's folder: it has no run.csv", path);
    }
    return table_read(arena, facts);
}

const char *facts_value(const hx_table *facts, const char *key)
{
    return hx_table_text(hx_table_where(facts, "key", key), 0, "value");
}

bool facts_on_gpu(hx_arena *arena, const hx_table *facts, const hx_table *table, const size_t row)
{
    const hx_table *named = hx_table_where(facts, "value", hx_table_text(table, row, "device"));
    const char *selector = strchr(hx_table_text(named, 0, "key"), '.');
    return selector &&
           strcmp(facts_value(facts, hx_format(arena, "device_type%s", selector)), "gpu") == 0;
}

void folder_check_version(hx_arena *arena, const char *path)
{
    const char *text = facts_value(folder_facts(arena, path), "format_version");
    int64_t version = 0;
    if (hx_text_integer(text, &version) != HX_PARSED || version < 1 ||
        version > RESULTS_FORMAT_VERSION) {
        hx_reject("%s/run.csv: format_version is '%s', and this release reads up to version %d",
                  path, text, RESULTS_FORMAT_VERSION);
    }
}
