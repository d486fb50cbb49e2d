// Reads each run's files from its run.csv, and pairs them.
#include "inputs.h"

#include "core/arena.h"
#include "driver/base/lookup.h"
#include "driver/plan/input_facts.h"

#include <fnmatch.h>
#include <string.h>

#define SEVERAL SIZE_MAX

typedef struct input_file {
    const char *sha256;
    const char *path;
    struct input_file *partner; // in the other run, or NULL
} input_file;

typedef struct file_list {
    input_file *items;
    size_t count;
    map *by_name; // from "CASE\nNAME" to a file's number from 1, or SEVERAL; CASE may be ""
} file_list;

struct input_pairing {
    hx_arena *arena;
    file_list sides[SIDE_COUNT];
};

static const char *name_key(hx_arena *arena, const char *study, const char *name)
{
    return hx_format(arena, "%s\n%s", study, name);
}

// Without "." and doubled slashes.
static const char *plain_path(hx_arena *arena, const char *path)
{
    const strings parts = strings_split(arena, path, '/');
    strings kept = {0};
    for (size_t i = 0; i < parts.count; i++) {
        if (parts.items[i][0] ? strcmp(parts.items[i], ".") != 0 : i == 0) {
            strings_add(arena, &kept, parts.items[i]);
        }
    }
    return strings_join(arena, &kept, "/");
}

// Returns its number.
static size_t add_file(hx_arena *arena, file_list *list, const char *sha256, const char *path)
{
    list->items = arena_grow(arena, list->items, list->count, sizeof *list->items);
    list->items[list->count] = (input_file){sha256, plain_path(arena, path), NULL};
    return ++list->count;
}

// In a merged run, shard.I.KEY gives the name of a file in a shard that spelled its path otherwise.
static void read_named_files(hx_arena *arena, const fact_list *facts, file_list *list)
{
    map *numbers = map_new(arena);
    for (size_t i = 0; i < facts->keys.count; i++) {
        if (fnmatch("?(shard.+([0-9]).)" INPUT_FACT_KEYS, facts->keys.items[i], FNM_EXTMATCH)) {
            continue;
        }
        const strings words = strings_split(arena, facts->keys.items[i], '.');
        const char *study = words.items[words.count - 3];
        const char *path_key =
            hx_format(arena, "%s.input_path.%s", study, words.items[words.count - 1]);
        const input_fact file = input_fact_parse(arena, facts->values.items[i]);
        size_t *number = map_at(numbers, path_key);
        *number =
            *number ? *number : add_file(arena, list, file.sha256, facts_get(facts, path_key));
        size_t *named = map_at(list->by_name, name_key(arena, study, file.name));
        *named = *named ? *named : *number;
    }
}

static const char *without_extension(hx_arena *arena, const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? hx_format(arena, "%.*s", (int)(dot - name), name) : name;
}

// What rows can call the file: its path, its name, and its stem alone or after its folders.
static strings possible_names(hx_arena *arena, const char *path)
{
    strings parts = strings_split(arena, path, '/');
    const char *name = parts.items[parts.count - 1];
    if (fnmatch("*.@(gz|bz2|xz|zst)", name, FNM_EXTMATCH | FNM_CASEFOLD) == 0) {
        name = without_extension(arena, name);
    }
    const char *stem = without_extension(arena, name);
    parts.count -= parts.count > 1 && strcmp(parts.items[parts.count - 2], stem) == 0;
    parts.items[parts.count - 1] = stem;
    strings names = {0};
    strings_add(arena, &names, path);
    strings_intern(arena, &names, name);
    for (size_t first = 0; first < parts.count; first++) {
        const strings ending = {parts.items + first, parts.count - first};
        strings_intern(arena, &names, strings_join(arena, &ending, "/"));
    }
    return names;
}

// Release 0.2.0 recorded only a hash for each path.
static void read_hashed_paths(hx_arena *arena, const fact_list *facts, file_list *list)
{
    for (size_t i = 0; i < facts->keys.count; i++) {
        if (fnmatch("input_sha256.*", facts->keys.items[i], 0) != 0) {
            continue;
        }
        const char *path = strchr(facts->keys.items[i], '.') + 1;
        const size_t number = add_file(arena, list, facts->values.items[i], path);
        const strings names = possible_names(arena, path);
        for (size_t k = 0; k < names.count; k++) {
            size_t *named = map_at(list->by_name, name_key(arena, "", names.items[k]));
            const bool is_its_path = k == 0;
            const bool is_anothers = *named && *named != SEVERAL &&
                                     strcmp(list->items[*named - 1].path, names.items[k]) == 0;
            if (!is_anothers) {
                *named = *named && !is_its_path ? SEVERAL : number;
            }
        }
    }
}

static file_list read_files(hx_arena *arena, const stored_run *run)
{
    fact_list facts = facts_new(arena);
    for (size_t i = 0; i < hx_table_rows(run->facts); i++) {
        facts_add(&facts, hx_table_text(run->facts, i, "key"),
                  hx_table_text(run->facts, i, "value"));
    }
    file_list list = {.by_name = map_new(arena)};
    read_named_files(arena, &facts, &list);
    if (list.count == 0) {
        read_hashed_paths(arena, &facts, &list);
    }
    return list;
}

static void join(input_file *base, input_file *next)
{
    base->partner = next;
    next->partner = base;
}

// The file's hash, with so many of the last parts of its path.
static const char *contents_key(hx_arena *arena, const input_file *file, const size_t ending)
{
    const strings parts = strings_split(arena, file->path, '/');
    const size_t count = ending < parts.count ? ending : parts.count;
    return name_key(arena, file->sha256,
                    strings_join(arena, &(strings){parts.items + parts.count - count, count}, "/"));
}

static void pair_by_contents(input_pairing *files, const size_t ending)
{
    hx_arena *scratch = hx_arena_new(files->arena);
    const file_list *base = &files->sides[SIDE_BASE];
    const file_list *next = &files->sides[SIDE_NEW];
    strings keys = {0};
    for (const input_file *file = next->items; keys.count < next->count; file++) {
        strings_add(scratch, &keys, file->partner ? "" : contents_key(scratch, file, ending));
    }
    lookup *unpaired = lookup_new(scratch, &keys);
    for (size_t i = 0, at; i < base->count; i++) {
        input_file *file = &base->items[i];
        if (!file->partner && lookup_take(unpaired, contents_key(scratch, file, ending), &at)) {
            join(file, &next->items[at]);
        }
    }
    hx_arena_free(scratch);
}

// Whether `whole` is `part`, or is absolute and leads there from some folder.
static bool leads_to(const char *whole, const char *part)
{
    const size_t length = strlen(whole);
    const size_t tail = strlen(part);
    return strcmp(whole, part) == 0 ||
           (whole[0] == '/' && tail < length && whole[length - tail - 1] == '/' &&
            strcmp(whole + length - tail, part) == 0);
}

static void pair_by_path(input_pairing *files)
{
    const file_list *base = &files->sides[SIDE_BASE];
    const file_list *next = &files->sides[SIDE_NEW];
    for (size_t b = 0; b < base->count; b++) {
        input_file *old = &base->items[b];
        for (size_t n = 0; !old->partner && n < next->count; n++) {
            input_file *file = &next->items[n];
            if (!file->partner &&
                (leads_to(old->path, file->path) || leads_to(file->path, old->path))) {
                join(old, file);
            }
        }
    }
}

static bool was_edited(const input_file *file)
{
    return file->partner && strcmp(file->sha256, file->partner->sha256) != 0;
}

static void add_notes(const input_pairing *files, const run_side side, strings *notes)
{
    for (size_t i = 0; i < files->sides[side].count; i++) {
        const input_file *file = &files->sides[side].items[i];
        if (!file->partner) {
            strings_add(files->arena, notes,
                        hx_format(files->arena, "the inputs differ: only %s has %s",
                                  side == SIDE_BASE ? "BASE" : "NEW", file->path));
        } else if (side == SIDE_NEW && was_edited(file)) {
            strings_add(files->arena, notes,
                        hx_format(files->arena, "the inputs differ: %s was edited", file->path));
        }
    }
}

const input_pairing *inputs_pair(hx_arena *arena, const stored_run *base, const stored_run *next,
                                 strings *notes)
{
    input_pairing *files = hx_alloc(arena, 1, sizeof *files);
    *files = (input_pairing){arena, {read_files(arena, base), read_files(arena, next)}};
    // Among copies, the one whose path ends most alike.
    static const size_t endings[] = {SIZE_MAX, 2, 1, 0};
    for (size_t i = 0; i < HX_COUNT(endings); i++) {
        pair_by_contents(files, endings[i]);
    }
    pair_by_path(files);
    add_notes(files, SIDE_BASE, notes);
    add_notes(files, SIDE_NEW, notes);
    return files;
}

static const input_file *file_named(const input_pairing *files, const run_side side,
                                    const char *study, const char *name)
{
    const file_list *list = &files->sides[side];
    size_t number = *map_at(list->by_name, name_key(files->arena, study, name));
    number = number ? number : *map_at(list->by_name, name_key(files->arena, "", name));
    return number && number != SEVERAL ? &list->items[number - 1] : NULL;
}

// A run has no hash of a file on which it crashed, so the name stands in for a missing partner.
static input_identity identify_file(const input_pairing *files, const run_side side,
                                    const char *study, const char *name)
{
    const input_file *file = file_named(files, side, study, name);
    const bool name_is_shared =
        file_named(files, side == SIDE_BASE ? SIDE_NEW : SIDE_BASE, study, name) != NULL;
    if (file && file->partner) {
        const input_file *in_base = side == SIDE_BASE ? file : file->partner;
        return (input_identity){
            hx_format(files->arena, "\t%td", in_base - files->sides[SIDE_BASE].items), true,
            was_edited(file)};
    }
    const bool is_another = file && name_is_shared;
    return (input_identity){is_another ? hx_format(files->arena, "\t\t%d %s", side, name) : name,
                            false, false};
}

// A point of several files has their names with * between.
input_identity inputs_identify(const input_pairing *files, const run_side side, const char *study,
                               const char *label)
{
    if (file_named(files, side, study, label)) {
        return identify_file(files, side, study, label);
    }
    const strings names = strings_split(files->arena, label, '*');
    strings keys = {0};
    input_identity all = {0};
    for (size_t i = 0; i < names.count; i++) {
        const input_identity one = identify_file(files, side, study, names.items[i]);
        strings_add(files->arena, &keys, one.key);
        all.is_file = all.is_file || one.is_file;
        all.edited = all.edited || one.edited;
    }
    all.key = strings_join(files->arena, &keys, "*");
    return all;
}
