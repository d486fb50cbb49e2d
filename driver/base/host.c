// The host's clock and description, and running other programs.
#include "host.h"

#include <harness/file.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

size_t hx_host_threads(void)
{
    size_t threads = 0;
#pragma omp parallel reduction(+ : threads)
    threads++;
    return threads;
}

void host_flush_cache(void)
{
    static unsigned char *memory;
    const long cache = sysconf(_SC_LEVEL3_CACHE_SIZE);
    const size_t bytes = 2 * (cache > 0 ? (size_t)cache : (size_t)32 << 20);
    if (!memory) {
        memory = hx_alloc(hx_arena_new(NULL), bytes, 1);
    }
    // On every core, for their private caches; and not by memset, which may bypass them.
#pragma omp parallel for
    for (size_t i = 0; i < bytes; i += 64) {
        memory[i]++;
    }
}

// The value on the first line that starts with `key`, without its separator and quotes.
static const char *system_value(hx_arena *arena, const char *path, const char *key,
                                const char *otherwise)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        return otherwise;
    }
    const char *found = NULL;
    char line[512];
    while (!found && fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) == 0) {
            const char *value = line + strlen(key);
            value += strspn(value, "\t :=\"");
            found = hx_format(arena, "%.*s", (int)strcspn(value, "\"\n"), value);
        }
    }
    fclose(file);
    return found ? found : otherwise;
}

const char *host_processor(hx_arena *arena)
{
    return system_value(arena, "/proc/cpuinfo", "model name", "host processor");
}

const char *host_description(hx_arena *arena)
{
    return hx_format(arena, "%s; %s; %ld cores",
                     system_value(arena, "/etc/os-release", "PRETTY_NAME", "Linux"),
                     host_processor(arena), sysconf(_SC_NPROCESSORS_ONLN));
}

static int compare_names(const struct dirent **left, const struct dirent **right)
{
    return strcmp((*left)->d_name, (*right)->d_name);
}

strings host_list(hx_arena *arena, const char *folder)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, compare_names);
    if (count < 0) {
        hx_reject("%s: %s", folder, strerror(errno));
    }
    strings names = {0};
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.') {
            strings_add(arena, &names, hx_format(arena, "%s", entries[i]->d_name));
        }
        free(entries[i]);
    }
    free(entries);
    return names;
}

size_t host_file_bytes(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}

const char *host_sha256(hx_arena *arena, const char *path)
{
    // sha256sum takes the name - for its stdin.
    const char *command[] = {"sha256sum", "--zero", "--", strcmp(path, "-") ? path : "./-"};
    const char *output = NULL;
    if (host_run(arena, NULL, &(strings){command, HX_COUNT(command)}, &output) != 0) {
        hx_skip("sha256sum could not hash %s: %s", path, output);
    }
    return hx_format(arena, "%.64s", output);
}

bool host_write(const int descriptor, const void *data, const size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t written =
            TEMP_FAILURE_RETRY(write(descriptor, (const char *)data + done, bytes - done));
        if (written < 0) {
            return false;
        }
        done += (size_t)written;
    }
    return true;
}

// Not by fork, which is slow in a large process and unsafe in one that has a device open.
// Returns 0, or the number of the error.
static int spawn(hx_arena *arena, const char *folder, const strings *command, const int output,
                 pid_t *child)
{
    char **words = hx_alloc(arena, command->count + 1, sizeof *words);
    memcpy(words, command->items, command->count * sizeof *words);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    if (folder) {
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    }
    const int cause = posix_spawnp(child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

int host_run(hx_arena *arena, const char *folder, const strings *command, const char **output)
{
    int ends[2];
    if ((folder && access(folder, X_OK) != 0) || pipe2(ends, O_CLOEXEC) != 0) {
        hx_skip("cannot start %s in %s: %s", command->items[0], folder ? folder : ".",
                strerror(errno));
    }
    pid_t child = 0;
    const int cause = spawn(arena, folder, command, ends[1], &child);
    close(ends[1]);
    if (cause) {
        close(ends[0]);
        *output = hx_format(arena, "%s: %s", command->items[0], strerror(cause));
        return cause == ENOENT || cause == EACCES ? HOST_NOT_FOUND : EXIT_FAILURE;
    }
    builder text = {.arena = arena};
    builder_add(&text, "");
    char chunk[4096];
    for (ssize_t got; (got = TEMP_FAILURE_RETRY(read(ends[0], chunk, sizeof chunk))) > 0;) {
        builder_add_bytes(&text, chunk, (size_t)got);
    }
    close(ends[0]);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    *output = text.text;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
