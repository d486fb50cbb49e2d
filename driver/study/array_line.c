// Tells an array from a number by its file's extension, or by the name of its generator.
#include "array_line.h"

#include "core/error.h"
#include "expression.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

static const struct {
    const char *name;
    size_t operands;
    bool optional;
    const char *usage;
} forms[] = {
    [ARRAY_UNIFORM] = {"uniform", 2, true, "uniform(LOW, HIGH)[SIZE]"},
    [ARRAY_NORMAL] = {"normal", 2, true, "normal(MEAN, DEVIATION)[SIZE]"},
    [ARRAY_INTEGERS] = {"integers", 2, false, "integers(LOW, END)[SIZE]"},
    [ARRAY_PERMUTATION] = {"permutation", 0, true, "permutation[SIZE]"},
    [ARRAY_RAMP] = {"ramp", 2, true, "ramp(FIRST, STEP)[SIZE]"},
    [ARRAY_FILL] = {"fill", 1, false, "fill(VALUE)[SIZE]"},
    [ARRAY_ZEROS] = {"zeros", 0, true, "zeros[SIZE]"},
    [ARRAY_SCRATCH] = {"scratch", 0, true, "scratch[SIZE]"},
    [ARRAY_LOCAL] = {"local", 0, true, "local[SIZE]"},
    [ARRAY_REFERENCE] = {"reference", 0, true, "reference[SIZE]"},
    [ARRAY_ANY] = {"any", 0, true, "any[SIZE]"},
};

const char *unquoted(hx_arena *arena, const char *text)
{
    const size_t length = strlen(text);
    return length > 1 && strchr("\"'", text[0]) && text[length - 1] == text[0]
               ? hx_format(arena, "%.*s", (int)length - 2, text + 1)
               : text;
}

const char *study_path_of(hx_arena *arena, const char *study_path, const setting *line,
                          const char *written)
{
    const char *slash = written[0] == '/' ? NULL : strrchr(study_path, '/');
    const char *path =
        hx_format(arena, "%.*s%s", slash ? (int)(slash + 1 - study_path) : 0, study_path, written);
    struct stat status;
    if (stat(path, &status) != 0) {
        setting_reject(line, "%s: %s", path, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        setting_reject(line, "%s is no regular file", path);
    }
    return path;
}

hx_file *array_line_open(hx_arena *arena, const array_line *array)
{
    hx_file *file = hx_file_open(arena, array->path);
    if (!array->member) {
        return file;
    }
    const size_t index = hx_npz_find(file, array->member);
    if (index == HX_NPZ_NONE) {
        hx_file_reject(file, "it has no array named '%s'", array->member);
    }
    return hx_file_open_member(arena, file, index);
}

typedef struct peeking {
    hx_arena *arena;
    array_line *array;
} peeking;

static void read_header(void *argument)
{
    const peeking *job = argument;
    hx_file *file = array_line_open(job->arena, job->array);
    if (!hx_npy_peek(file, &job->array->header)) {
        hx_file_reject(file, "not an npy file: it does not start with NumPy's magic string");
    }
    if (job->array->header.count == 0) {
        hx_file_reject(file, "the array is empty");
    }
}

static bool read_file(hx_arena *arena, const char *study_path, array_line *array)
{
    const int flags = FNM_EXTMATCH | FNM_CASEFOLD;
    strings inner = {0};
    array->converted = expression_is_call(arena, array->line.value, "convert", &inner);
    char *written = hx_format(
        arena, "%s",
        unquoted(arena, array->converted ? strings_join(arena, &inner, ", ") : array->line.value));
    if (fnmatch("*.npz:*", written, flags) == 0) {
        char *colon = strrchr(written, ':');
        *colon = '\0';
        array->member = colon + 1;
    } else if (fnmatch("*.npz", written, flags) == 0) {
        setting_reject(&array->line, "name one of its arrays, as in %s:%s", written,
                       array->line.key);
    } else if (fnmatch("*.npy?(.gz|.bz2|.xz|.zst)", written, flags) != 0) {
        return false;
    }
    array->kind = ARRAY_FILE;
    array->path = study_path_of(arena, study_path, &array->line, written);
    hx_arena *scratch = hx_arena_new(arena);
    error caught;
    if (error_catch(read_header, &(peeking){scratch, array}, &caught)) {
        setting_reject(&array->line, "%s", caught.message);
    }
    hx_arena_free(scratch);
    return true;
}

// Takes what stands between `marks` from the start of `*rest`, if that opens with the first.
static strings take_brackets(hx_arena *arena, const char **rest, const char *marks)
{
    const char *open = *rest + strspn(*rest, " ");
    const char *at = open;
    for (int depth = 0; *open == marks[0] && *at; at++) {
        depth += (*at == marks[0]) - (*at == marks[1]);
        if (depth == 0) {
            *rest = at + 1;
            return expression_list(arena, hx_format(arena, "%.*s", (int)(at - open - 1), open + 1));
        }
    }
    return (strings){0};
}

bool array_line_read(hx_arena *arena, const char *study_path, const setting *line,
                     array_line *array)
{
    *array = (array_line){.line = *line};
    if (read_file(arena, study_path, array)) {
        return true;
    }
    const size_t length = expression_name_length(line->value);
    const char *rest = line->value + length;
    size_t kind = 0;
    while (kind < HX_COUNT(forms) && (strlen(forms[kind].name) != length ||
                                      strncasecmp(forms[kind].name, line->value, length) != 0)) {
        kind++;
    }
    // A number or an array may have one of these names too.
    const bool bare = kind == ARRAY_REFERENCE || kind == ARRAY_ANY;
    const char next = rest[strspn(rest, " ")];
    if (kind == HX_COUNT(forms) || !(next == '(' || next == '[' || (bare && !next))) {
        return false;
    }
    array->kind = (array_kind)kind;
    array->operands = take_brackets(arena, &rest, "()");
    array->extents = take_brackets(arena, &rest, "[]");
    const size_t given = array->operands.count;
    if (rest[0] || (given ? given != forms[kind].operands : !forms[kind].optional) ||
        (array->extents.count == 0 && !bare) || array->extents.count > HX_NPY_MAX_DIMENSIONS) {
        setting_reject(line, "write %s = %s, where SIZE is up to %u sizes with commas between",
                       line->key, forms[kind].usage, HX_NPY_MAX_DIMENSIONS);
    }
    return true;
}
