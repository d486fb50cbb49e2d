// Turns --kernel, -D and the variants of --load into variants of a case, so that all else treats
// them like its own.
#include "user.h"

#include "added.h"
#include "core/arena.h"
#include "driver/results/folder.h"
#include "macros.h"
#include "support.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

// A macro of one of these names gets no column of its own.
#define FIXED_COLUMNS                                                                              \
    KEY_HEADING "," RESULT_HEADING "," LAST_HEADING "," USER_FILE_COLUMN "," USER_DOUBT_COLUMN

// A case's copy while it grows.
typedef struct extension {
    hx_arena *arena;
    const hx_case *study;
    hx_variant *variants;
    strings names; // of those
    size_t own;    // how many of them the case came with
    strings columns;
} extension;

static void run_kernel(hx_trial *trial, const void *prepared)
{
    const user_kernel *kernel = hx_trial_variant(trial)->config;
    hx_trial_metric_text(trial, USER_FILE_COLUMN, kernel->file->path);
    for (size_t i = 0; i < kernel->macros.count; i++) {
        if (strings_contain(&kernel->columns, kernel->macros.items[i])) {
            hx_trial_metric_text(trial, kernel->macros.items[i], kernel->values.items[i]);
        }
    }
    support_require(hx_trial_arena(trial), kernel->file, hx_trial_point(trial));
    kernel->file->contract->run(trial, prepared);
}

hx_variant user_variant(const char *name, const user_kernel *kernel)
{
    const user_file *file = kernel->file;
    return (hx_variant){name,       file->added ? "from --load" : "the user's kernel",
                        file->path, file->cuda ? HX_ON_CUDA : HX_ON_DEVICE,
                        run_kernel, kernel};
}

bool user_owns(const hx_variant *variant)
{
    return variant->run == run_kernel;
}

const char *user_plain_name(hx_arena *arena, const char *text)
{
    char *name = hx_format(arena, "%s", text);
    for (char *c = name; *c; c++) {
        if (isascii(*c) && !isalnum((unsigned char)*c) && !strchr("._+-", *c)) {
            *c = '_';
        }
    }
    return name;
}

// The file's stem, its name, or its path.
static const char *name_at_length(hx_arena *arena, const char *path, const int length)
{
    const char *name = length < 2 && strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *dot = strrchr(name, '.');
    const bool stem = length == 0 && dot && dot != name;
    return user_plain_name(arena, stem ? hx_format(arena, "%.*s", (int)(dot - name), name) : name);
}

// The shortest name that no variant of the case and none of the other files has.
static const char *name_file(hx_arena *arena, const user_file *file, const file_list *files)
{
    if (file->added) {
        return file->added->name;
    }
    for (int length = 0;; length++) {
        const char *name = name_at_length(arena, file->path, length);
        bool taken = false;
        for (const hx_variant *own = file->contract->study->variants; own->name; own++) {
            taken = taken || strcmp(own->name, name) == 0;
        }
        for (size_t i = 0; i < files->count; i++) {
            const user_file *other = files->items[i];
            const char *own =
                other->added ? other->added->name : name_at_length(arena, other->path, length);
            taken = taken || (other != file && other->contract->study == file->contract->study &&
                              strcmp(own, name) == 0);
        }
        if (!taken || length == 2) {
            return name;
        }
    }
}

static void add_variant(extension *to, hx_variant variant)
{
    const char *wanted = variant.name;
    // Values that differ only in their marks, such as n/2 and n*2, are spelt alike.
    for (size_t copy = 2; strings_contain(&to->names, variant.name); copy++) {
        variant.name = hx_format(to->arena, "%s:%zu", wanted, copy);
    }
    to->variants = hx_resize(to->arena, to->variants, to->names.count + 2, sizeof *to->variants);
    to->variants[to->names.count] = variant;
    to->variants[to->names.count + 1] = (hx_variant){0};
    strings_add(to->arena, &to->names, variant.name);
}

static strings add_columns(extension *to, const strings *macros)
{
    strings taken = strings_split(to->arena, FIXED_COLUMNS, ',');
    const strings metrics = case_metric_names(to->arena, to->study);
    strings_add_all(to->arena, &taken, &metrics);
    strings columns = {0};
    for (size_t i = 0; i < macros->count; i++) {
        if (!strings_contain(&taken, macros->items[i])) {
            strings_add(to->arena, &columns, macros->items[i]);
            strings_intern(to->arena, &to->columns, macros->items[i]);
        }
    }
    return columns;
}

static void add_file(extension *to, const user_file *file, const char *stem, const strings *defines)
{
    hx_arena *arena = to->arena;
    const macro_sweep sweep = macros_for(arena, file, file->added ? &(strings){0} : defines);
    const strings columns = add_columns(to, &sweep.names);
    for (size_t index = 0; index < sweep.combinations; index++) {
        user_kernel *kernel = hx_alloc(arena, 1, sizeof *kernel);
        *kernel =
            (user_kernel){file, sweep.names, macros_combination(arena, &sweep, index), columns};
        const char *name = stem;
        for (size_t i = 0; i < sweep.names.count; i++) {
            if (sweep.values[i].count > 1) {
                name = hx_format(arena, "%s:%s=%s", name, sweep.names.items[i],
                                 user_plain_name(arena, kernel->values.items[i]));
            }
        }
        add_variant(to, user_variant(name, kernel));
    }
}

static strings added_names(const extension *from)
{
    return (strings){from->names.items + from->own, from->names.count - from->own};
}

static const hx_metric *extend_metrics(const extension *from)
{
    const size_t own = case_metric_names(from->arena, from->study).count;
    hx_metric *metrics = hx_alloc(from->arena, own + from->columns.count + 1, sizeof *metrics);
    for (size_t i = 0; i < own + from->columns.count; i++) {
        metrics[i] =
            i < own ? from->study->metrics[i] : (hx_metric){.name = from->columns.items[i - own]};
    }
    return metrics;
}

// The case itself if none of the files is meant for it. `added` gains the new variants' names.
static const hx_case *extend(hx_arena *arena, const hx_case *study, const file_list *files,
                             request *asked, strings *added)
{
    extension grown = {.arena = arena, .study = study};
    for (const hx_variant *own = study->variants; own->name; own++) {
        add_variant(&grown, *own);
    }
    grown.own = grown.names.count;
    strings_add(arena, &grown.columns, USER_FILE_COLUMN);
    strings_add(arena, &grown.columns, USER_DOUBT_COLUMN);
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i]->contract->study->variants == study->variants) {
            files->items[i]->supports = support_read(arena, files->items[i], study);
            add_file(&grown, files->items[i], name_file(arena, files->items[i], files),
                     &asked->defines);
        }
    }
    const strings names = added_names(&grown);
    if (names.count == 0) {
        return study;
    }
    strings_add_all(arena, added, &names);
    hx_case *copy = hx_alloc(arena, 1, sizeof *copy);
    *copy = *study;
    copy->variants = grown.variants;
    copy->metrics = extend_metrics(&grown);
    // Were they to run where the rival does not, they would win those points unopposed.
    const char *rival = contract_of(arena, study)->rival;
    for (size_t i = 0; rival && i < names.count; i++) {
        strings_add(arena, &asked->challengers,
                    hx_format(arena, "%s %s", study->name, names.items[i]));
        strings_add(arena, &asked->rivals, rival);
    }
    return copy;
}

static const hx_contract *choose_contract(hx_arena *arena, const catalog *chosen,
                                          const user_file *file)
{
    const hx_contract *last = NULL;
    const hx_contract *mentioned = NULL;
    strings entries = {0};
    for (size_t i = 0; i < chosen->count; i++) {
        const hx_contract *contract = contract_of(arena, chosen->cases[i]);
        if (contract) {
            const char *entry = contract->entries->name;
            if (user_file_declares(file, entry)) {
                return contract;
            }
            last = contract;
            mentioned = user_file_mentions(file, entry) ? contract : mentioned;
            strings_add(arena, &entries, entry);
        }
    }
    if (mentioned) { // a macro may declare it, which only the compiler can tell
        return mentioned;
    }
    if (!last) {
        hx_reject("%s: none of the chosen cases takes a --kernel", file->path);
    }
    if (entries.count == 1) {
        user_file_reject_missing(arena, file, last->entries);
    }
    hx_reject("%s: it has none of the kernels %s; `harness cases CASE` prints each signature",
              file->path, strings_join(arena, &entries, ", "));
}

static file_list read_files(hx_arena *arena, const catalog *chosen, const strings *paths)
{
    file_list files = {hx_alloc(arena, paths->count, sizeof(user_file *)), 0};
    for (size_t i = 0; i < paths->count; i++) {
        if (strings_find(paths, paths->items[i]) == i) {
            user_file *file = user_file_read(arena, paths->items[i]);
            file->contract = choose_contract(arena, chosen, file);
            files.items[files.count++] = file;
        }
    }
    return files;
}

// A --variant that picks among ours leaves the user's in. A file's name picks all of its variants.
static void select_added(hx_arena *arena, strings *globs, const strings *added)
{
    strings selected = {0};
    bool any = false;
    for (size_t i = 0; i < globs->count; i++) {
        const char *swept = hx_format(arena, "%s:*", globs->items[i]);
        const char *glob = globs->items[i];
        for (size_t k = 0; k < added->count; k++) {
            const bool whole = fnmatch(globs->items[i], added->items[k], 0) == 0;
            const bool by_file = !whole && fnmatch(swept, added->items[k], 0) == 0;
            glob = by_file && !strpbrk(glob, "*?[") ? swept : glob;
            any = any || whole || glob == swept;
        }
        strings_add(arena, &selected, glob);
    }
    if (globs->count && !any) {
        strings_add_all(arena, &selected, added);
    }
    *globs = selected;
}

void user_add_kernels(hx_arena *arena, catalog *known, request *asked)
{
    const catalog chosen = catalog_select(arena, known, &asked->words);
    file_list files = read_files(arena, &chosen, &asked->kernels);
    macros_gather(arena, &chosen, &files, asked);
    added_gather(arena, known, &chosen, &files);
    strings added = {0};
    for (size_t i = 0; files.count && i < known->count; i++) {
        known->cases[i] = extend(arena, known->cases[i], &files, asked, &added);
    }
    select_added(arena, &asked->variants, &added);
}

bool user_ignores_a_swap(const hx_variant *variant)
{
    const user_kernel *kernel = variant->config;
    return user_file_ignores_a_swap(kernel->file);
}

strings user_files(hx_arena *arena, const hx_case *study)
{
    strings paths = {0};
    for (const hx_variant *variant = study->variants; variant->name; variant++) {
        const user_kernel *kernel = variant->config;
        for (size_t i = 0; user_owns(variant) && i < kernel->file->parts.count; i++) {
            strings_intern(arena, &paths, kernel->file->parts.items[i]);
        }
    }
    return paths;
}

const char *user_replay(hx_arena *arena, const hx_variant *variant, strings *words)
{
    const user_kernel *kernel = variant->config;
    if (!user_owns(variant) || kernel->file->added) {
        return variant->name;
    }
    strings_add(arena, words, "--kernel");
    strings_add(arena, words, kernel->file->path);
    for (size_t i = 0; i < kernel->macros.count; i++) {
        strings_add(arena, words, "-D");
        strings_add(arena, words,
                    hx_format(arena, "%s=%s", kernel->macros.items[i], kernel->values.items[i]));
    }
    return name_file(arena, kernel->file, &(file_list){0});
}
