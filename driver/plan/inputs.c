// Gives each input file to its case, under a name that tells it from the others.
#include "inputs.h"

#include "core/arena.h"
#include "core/error.h"
#include "driver/base/file.h"
#include "driver/base/map.h"
#include "walk.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct input {
    const char *path;
    const char *below;     // the end of `path` below its folder of --input, or NULL
    const char *name;      // as hx_file_name gives it
    const hx_case *reader; // NULL until it is known
} input;

typedef struct input_list {
    input *items;
    size_t count;
} input_list;

// What the chosen cases make of a file.
typedef struct opinion {
    hx_arena *arena;
    const catalog *chosen;
    const char *path;
    hx_file *(*open)(hx_arena *arena, const char *path);
    hx_file *file; // NULL if it cannot be read
    recognition found;
    error raised;
} opinion;

static void consult(void *argument)
{
    opinion *self = argument;
    hx_file *file = self->open(self->arena, self->path);
    size_t bytes = 0;
    hx_file_peek(file, &bytes);
    self->found = catalog_recognise(self->arena, self->chosen, file);
    self->file = file;
    catalog_require_reader(self->arena, self->chosen, file, &self->found);
}

static opinion ask(hx_arena *arena, const catalog *chosen, const char *path,
                   hx_file *(*open)(hx_arena *, const char *))
{
    opinion given = {arena, chosen, path, open, .file = NULL};
    error_catch(consult, &given, &given.raised);
    return given;
}

static void add_input(hx_arena *arena, input_list *list, input added, const opinion *from)
{
    added.name = hx_format(arena, "%s", hx_file_name(from->file));
    added.reader = from->found.reader;
    list->items = arena_grow(arena, list->items, list->count, sizeof *list->items);
    list->items[list->count++] = added;
}

// A file that cannot be unpacked goes to the case that its name suggests, and becomes its row.
static void add_named_file(hx_arena *arena, const catalog *chosen, const char *path,
                           input_list *list)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        hx_reject("%s: an input is read more than once, so it must be a regular file", path);
    }
    hx_arena *scratch = hx_arena_new(arena);
    const opinion read = ask(scratch, chosen, path, hx_file_open);
    const opinion best = read.file || !exists ? read : ask(scratch, chosen, path, file_from_name);
    if (!best.found.reader) {
        error_raise(&read.raised);
    }
    if (read.found.recognised) {
        catalog_print_note(path, &read.found);
    }
    add_input(arena, list, (input){.path = path}, &best);
    hx_arena_free(scratch);
}

// Opens the file only if its name leaves a doubt, since every shard plans the whole collection.
static bool add_found_file(hx_arena *arena, const catalog *chosen, const input found,
                           input_list *list)
{
    hx_arena *scratch = hx_arena_new(arena);
    opinion best = ask(scratch, chosen, found.path, file_from_name);
    const bool archive =
        hx_file_has_extension(best.file, ".tar") || hx_file_has_extension(best.file, ".tgz");
    const bool promising = archive || best.found.recognised;
    bool wanted = promising || file_name_says_packed(found.path); // if damaged, it gets a row
    if (!promising || !best.found.reader || best.found.reader->input->asked_last) {
        const opinion read = ask(scratch, chosen, found.path, hx_file_open);
        if (read.file) {
            best = read;
            wanted = read.found.recognised;
            catalog_print_note(found.path, &read.found);
        }
    }
    if (wanted) {
        add_input(arena, list, found, &best);
    }
    hx_arena_free(scratch);
    return wanted;
}

static void add_folder(hx_arena *arena, const catalog *chosen, const char *folder, input_list *list)
{
    folder_files files = walk_folder(arena, folder);
    const char *slash = strchr(folder, '\0')[-1] == '/' ? "" : "/";
    const size_t first = list->count;
    for (size_t i = 0; i < files.wanted.count; i++) {
        const char *below = files.wanted.items[i];
        const input found = {hx_format(arena, "%s%s%s", folder, slash, below), .below = below};
        if (!add_found_file(arena, chosen, found, list)) {
            strings_add(arena, &files.beside, below);
        }
    }
    // A damaged archive does not say whose it is, so it goes with its neighbours.
    const hx_case *neighbour = NULL;
    for (size_t i = first; i < list->count && !neighbour; i++) {
        neighbour = list->items[i].reader;
    }
    if (!neighbour) {
        hx_reject("%s: the folder holds no file that the chosen cases can read", folder);
    }
    for (size_t i = first; i < list->count; i++) {
        input *each = &list->items[i];
        neighbour = each->reader = each->reader ? each->reader : neighbour;
    }
    fprintf(stderr, "harness: inputs in %s: %zu", folder, list->count - first);
    if (files.beside.count) {
        fprintf(stderr, "; other files: %zu, such as %s", files.beside.count,
                files.beside.items[0]);
    }
    fputc('\n', stderr);
}

typedef enum naming {
    BY_STEM,
    BY_FILE_NAME,
    BY_GROUP,
    BY_PATH,
} naming;

// GROUP/NAME, for GROUP/NAME.tar.gz and for GROUP/NAME/NAME.mtx alike.
static const char *grouped(hx_arena *arena, const char *below, const char *stem)
{
    strings parts = strings_split(arena, below, '/');
    parts.count -= parts.count > 1 && strcmp(parts.items[parts.count - 2], stem) == 0;
    parts.items[parts.count - 1] = stem;
    return strings_join(arena, &parts, "/");
}

static const char *name_by(hx_arena *arena, const input *file, const naming way)
{
    const char *dot = strrchr(file->name, '.');
    const char *stem = dot && dot != file->name
                           ? hx_format(arena, "%.*s", (int)(dot - file->name), file->name)
                           : file->name;
    if (way == BY_GROUP && file->below) {
        return grouped(arena, file->below, stem);
    }
    if (way == BY_STEM) {
        return stem;
    }
    return way == BY_FILE_NAME ? file->name : file->path;
}

// Takes the first way to name each file that no other file shares.
static input_files files_of(hx_arena *arena, const input_list *list, const hx_case *reader)
{
    hx_arena *scratch = hx_arena_new(arena);
    map *paths = map_new(scratch);
    map *bearers = map_new(scratch); // how many files could have a name
    for (size_t k = 0; k < list->count; k++) {
        const input *each = &list->items[k];
        if (each->reader == reader && (*map_at(paths, each->path))++ == 0) {
            strings names = {0};
            for (naming way = BY_STEM; way < BY_PATH; way++) {
                strings_intern(scratch, &names, name_by(scratch, each, way));
            }
            for (size_t i = 0; i < names.count; i++) {
                ++*map_at(bearers, names.items[i]);
            }
        }
    }
    input_files files = {0};
    for (size_t k = 0; k < list->count; k++) {
        const input *each = &list->items[k];
        if (each->reader == reader) {
            naming way = BY_STEM;
            while (way<BY_PATH && * map_at(bearers, name_by(scratch, each, way))> 1) {
                way++;
            }
            strings_add(arena, &files.paths, each->path);
            strings_add(arena, &files.names, name_by(arena, each, way));
        }
    }
    hx_arena_free(scratch);
    return files;
}

const input_files *inputs_assign(hx_arena *arena, const catalog *chosen, const strings *paths)
{
    input_list list = {0};
    for (size_t i = 0; i < paths->count; i++) {
        struct stat status;
        if (stat(paths->items[i], &status) == 0 && S_ISDIR(status.st_mode)) {
            add_folder(arena, chosen, paths->items[i], &list);
        } else {
            add_named_file(arena, chosen, paths->items[i], &list);
        }
    }
    input_files *files = hx_alloc(arena, chosen->count, sizeof *files);
    for (size_t k = 0; k < chosen->count; k++) {
        files[k] = files_of(arena, &list, chosen->cases[k]);
    }
    return files;
}
