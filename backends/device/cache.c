// An entry is one file: the binary's hash, the whole key, and the binary. It appears by a rename,
// so readers never see part of one. The key is compared in full, so equal names do no harm.
#include "cache.h"

#include "core/arena.h"
#include "core/hash.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Entries, and what a process that died left of one. Other files are not ours to remove.
#define OWN_FILES "????????????????.kernel*"

typedef struct entry {
    hx_arena *arena;
    DIR *folder;
    const char *key;
    size_t key_bytes; // with the NUL
    const char *name;
} entry;

typedef struct held_file {
    const char *name;
    uint64_t bytes;
    double used; // seconds
} held_file;

static void close_folder(void *folder)
{
    closedir(folder);
}

static void close_file(void *file)
{
    fclose(file);
}

// A binary is code, so it is taken only from where nobody else can write.
static bool is_private(const int descriptor, struct stat *facts)
{
    return fstat(descriptor, facts) == 0 && facts->st_uid == geteuid() &&
           (facts->st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

static DIR *open_folder(hx_arena *arena, const char *path)
{
    char *parents = hx_format(arena, "%s/", path);
    for (char *slash = parents; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(parents, S_IRWXU);
        *slash = '/';
    }
    DIR *folder = opendir(path);
    if (!folder) {
        return NULL;
    }
    hx_arena_defer(arena, close_folder, folder);
    struct stat facts;
    return is_private(dirfd(folder), &facts) ? folder : NULL;
}

static FILE *open_file(const entry *at, const char *name, const int flags, const char *mode)
{
    const int descriptor = openat(dirfd(at->folder), name,
                                  flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, mode) : NULL;
    if (file) {
        hx_arena_defer(at->arena, close_file, file);
    } else if (descriptor >= 0) {
        close(descriptor);
    }
    return file;
}

static const void *read_binary(const entry *at, size_t *bytes)
{
    FILE *file = open_file(at, at->name, O_RDONLY, "r");
    uint64_t hash = 0;
    const size_t head = sizeof hash + at->key_bytes;
    struct stat facts;
    if (!file || !is_private(fileno(file), &facts) || (uint64_t)facts.st_size <= head ||
        (uint64_t)facts.st_size > CACHE_MAX_BYTES) {
        return NULL;
    }
    *bytes = (size_t)facts.st_size - head;
    char *key = hx_resize(at->arena, NULL, at->key_bytes, 1);
    void *binary = hx_resize(at->arena, NULL, *bytes, 1);
    if (fread(&hash, sizeof hash, 1, file) != 1 || fread(key, at->key_bytes, 1, file) != 1 ||
        fread(binary, *bytes, 1, file) != 1 || memcmp(key, at->key, at->key_bytes) != 0 ||
        hash_bytes(binary, *bytes) != hash) {
        return NULL;
    }
    futimens(fileno(file), NULL); // marks it as used
    return binary;
}

static int compare_latest_first(const void *left, const void *right)
{
    const held_file *a = left;
    const held_file *b = right;
    return (a->used < b->used) - (a->used > b->used);
}

static void remove_least_used(const entry *at)
{
    held_file *files = NULL;
    size_t count = 0;
    for (const struct dirent *each; (each = readdir(at->folder));) {
        struct stat facts;
        if (fnmatch(OWN_FILES, each->d_name, 0) == 0 &&
            fstatat(dirfd(at->folder), each->d_name, &facts, AT_SYMLINK_NOFOLLOW) == 0) {
            files = arena_grow(at->arena, files, count, sizeof *files);
            files[count++] =
                (held_file){hx_format(at->arena, "%s", each->d_name), (uint64_t)facts.st_size,
                            (double)facts.st_mtim.tv_sec + (double)facts.st_mtim.tv_nsec / 1e9};
        }
    }
    if (count > 0) {
        qsort(files, count, sizeof *files, compare_latest_first);
    }
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += files[i].bytes;
        if (total > CACHE_MAX_BYTES) {
            unlinkat(dirfd(at->folder), files[i].name, 0);
        }
    }
}

static void write_binary(const entry *at, const void *binary, const size_t bytes)
{
    const int folder = dirfd(at->folder);
    const char *partial = hx_format(at->arena, "%s.%d", at->name, gettid());
    FILE *file = open_file(at, partial, O_WRONLY | O_CREAT | O_EXCL, "w");
    if (!file) {
        return;
    }
    const uint64_t hash = hash_bytes(binary, bytes);
    if (fwrite(&hash, sizeof hash, 1, file) != 1 || fwrite(at->key, at->key_bytes, 1, file) != 1 ||
        fwrite(binary, bytes, 1, file) != 1 || fflush(file) != 0 ||
        renameat(folder, partial, folder, at->name) != 0) {
        unlinkat(folder, partial, 0);
    }
    remove_least_used(at);
}

void *cache_compile(hx_device *device, const char *source)
{
    const backend_table *table = device->table;
    entry at = {.arena = hx_arena_new(device->scope)};
    at.folder = open_folder(at.arena, device->cache_folder);
    at.key = hx_format(at.arena, "%s\n%s\n%s\n%s\n%s", device->info.backend, device->info.name,
                       device->info.driver, table->compiler_options, source);
    at.key_bytes = strlen(at.key) + 1;
    at.name = hx_format(at.arena, "%016" PRIx64 ".kernel", hash_text(at.key));

    size_t bytes = 0;
    const void *binary = at.folder ? read_binary(&at, &bytes) : NULL;
    void *program = binary ? table->program_restore(device->context, binary, bytes) : NULL;
    if (!program) {
        program = table->compile(device->context, source, NULL);
        binary = at.folder ? table->program_save(at.arena, program, &bytes) : NULL;
        if (binary) {
            write_binary(&at, binary, bytes);
        }
    }
    hx_arena_free(at.arena);
    return program;
}
