// Lists a collection from its names alone, so that every machine finds the same files.
#include "walk.h"

#include "driver/base/file.h"
#include "driver/base/host.h"
#include "driver/base/map.h"
#include "driver/results/folder.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct walk {
    hx_arena *arena;
    const char *root;
    map *entered;    // by real path
    strings folders; // below the root, each with its closing slash
    folder_files found;
} walk;

static bool exists(hx_arena *arena, const char *folder, const char *name)
{
    return access(hx_format(arena, "%s/%s", folder, name), F_OK) == 0;
}

// The SuiteSparse collection's NAME.tar.gz unpacks to a folder NAME, with the matrix in NAME.mtx.
static bool holds_matrix(hx_arena *arena, const char *folder, const char *name)
{
    static const char *const endings[] = {"", ".gz", ".bz2", ".xz", ".zst"};
    for (size_t i = 0; i < HX_COUNT(endings); i++) {
        if (exists(arena, folder, hx_format(arena, "%s.mtx%s", name, endings[i]))) {
            return true;
        }
    }
    return false;
}

static bool was_unpacked(hx_arena *arena, const char *folder, const char *name)
{
    const char *suffix = strstr(name, ".tar");
    suffix = suffix ? suffix : strstr(name, ".zip");
    if (!suffix) {
        return false;
    }
    const char *stem = hx_format(arena, "%.*s", (int)(suffix - name), name);
    return holds_matrix(arena, hx_format(arena, "%s/%s", folder, stem), stem);
}

// Right-hand sides, coordinates and labels stand beside a matrix as NAME_*.
static bool only_accompanies(hx_arena *arena, const char *folder, const char *name)
{
    const char *own = strrchr(folder, '/') + 1;
    return file_is_about_others(name) ||
           (strncmp(name, own, strlen(own)) == 0 && name[strlen(own)] == '_' &&
            holds_matrix(arena, folder, own)) ||
           was_unpacked(arena, folder, name);
}

// NULL, with errno, for a folder that cannot be listed.
static const char *real_folder(hx_arena *arena, const char *path)
{
    char *real = access(path, R_OK | X_OK) == 0 ? realpath(path, NULL) : NULL;
    if (real) {
        hx_arena_defer(arena, free, real);
    }
    return real;
}

static void list_folder(walk *self, hx_arena *scratch, const char *real, const char *below)
{
    const strings names = host_list(scratch, real);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        struct stat status;
        // A broken link counts as a file, so that it gets a row if its name is an input's.
        const bool broken = stat(hx_format(scratch, "%s/%s", real, name), &status) != 0;
        if (broken || S_ISREG(status.st_mode)) {
            strings_add(self->arena,
                        only_accompanies(scratch, real, name) ? &self->found.beside
                                                              : &self->found.wanted,
                        hx_format(self->arena, "%s%s", below, name));
        } else if (S_ISDIR(status.st_mode)) {
            strings_add(self->arena, &self->folders, hx_format(self->arena, "%s%s/", below, name));
        }
    }
}

static void enter(walk *self, const char *below)
{
    hx_arena *scratch = hx_arena_new(self->arena);
    const char *path = hx_format(scratch, "%s/%s", self->root, below);
    const char *real = real_folder(scratch, path);
    if (!real) {
        fprintf(stderr, "harness: leaving out %s: %s\n", path, strerror(errno));
    } else if ((*map_at(self->entered, real))++ == 0 && !folder_is_run(scratch, real)) {
        list_folder(self, scratch, real, below);
    }
    hx_arena_free(scratch);
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

folder_files walk_folder(hx_arena *arena, const char *root)
{
    walk self = {arena, root, .entered = map_new(arena)};
    const char *real = real_folder(arena, root);
    if (!real) {
        hx_reject("%s: %s", root, strerror(errno));
    }
    // A link to a folder above the root is a loop too.
    *map_at(self.entered, "/") = *map_at(self.entered, real) = 1;
    for (const char *slash = real; (slash = strchr(slash + 1, '/'));) {
        *map_at(self.entered, hx_format(arena, "%.*s", (int)(slash - real), real)) = 1;
    }
    hx_arena *scratch = hx_arena_new(arena);
    list_folder(&self, scratch, real, "");
    hx_arena_free(scratch);
    for (size_t i = 0; i < self.folders.count; i++) {
        enter(&self, self.folders.items[i]);
    }
    if (self.found.wanted.count) {
        qsort(self.found.wanted.items, self.found.wanted.count, sizeof(char *), compare_paths);
    }
    return self.found;
}
