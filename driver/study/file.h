// A study file as it was written. docs/studies.md has the format.
#ifndef DRIVER_STUDY_FILE_H
#define DRIVER_STUDY_FILE_H

#include "driver/results/query/ini.h"
#include "driver/user_kernel/file.h"

#include <harness/npy.h>

// A `key = value` line. All is NULL for one that is absent.
typedef struct setting {
    const char *key;
    const char *value;
    const char *where;
} setting;

typedef struct settings {
    setting *items;
    size_t count;
} settings;

typedef enum array_kind {
    ARRAY_UNIFORM,
    ARRAY_NORMAL,
    ARRAY_INTEGERS,
    ARRAY_PERMUTATION, // the last that depends on the seed
    ARRAY_RAMP,
    ARRAY_FILL,
    ARRAY_ZEROS,
    ARRAY_SCRATCH,
    ARRAY_LOCAL,
    ARRAY_REFERENCE,
    ARRAY_ANY,
    ARRAY_FILE,
} array_kind;

// A line that gives an array, or says what is expected of one.
typedef struct array_line {
    setting line;
    array_kind kind;
    strings operands; // in round brackets
    strings extents;  // in square ones
    const char *path;
    const char *member; // of an npz file, or NULL
    bool converted;     // to whatever type a kernel takes
    hx_npy header;
} array_line;

// An array that all variants share: an input, an output, or both.
typedef struct study_array {
    const char *name;
    const array_line *input;
    const array_line *truth;
    bool single; // some kernel takes it with less precision than double's
} study_array;

// A line that gives a number or a macro, or several to sweep.
typedef struct number_line {
    setting line;
    strings values;
    bool swept;         // in the file, whatever an option has made of it
    bool derived;       // its first value uses other numbers
    const char *column; // in CASE.csv, or NULL
} number_line;

typedef struct number_lines {
    number_line *items;
    size_t count;
} number_lines;

// One launch: a [variant], [reference] or [pass] section.
typedef struct study_pass {
    const char *where;
    setting kernel, items, groups, group, shared, sampling;
    user_file *file;
    const char *function; // NULL for the file's only kernel
    number_lines numbers;
    settings aliases; // other names for arrays
    array_line *arrays;
    size_t array_count;
} study_pass;

// The reference, or a variant before its macros are chosen. Those are the first pass's numbers.
typedef struct recipe {
    const char *name; // NULL for the reference
    study_pass *passes;
    size_t pass_count;
    setting require;
    settings tolerances;
    strings words; // in the values of its lines
} recipe;

typedef struct study_file {
    const char *path;
    setting question, work, unit, baseline;
    number_lines numbers; // of [arguments]; those with a column are the case's parameters
    study_array *arrays;
    size_t array_count;
    settings tolerances;
    recipe reference; // with no passes if there is none
    recipe *variants;
    size_t variant_count;
    settings battery;
    ini_section *claims; // ends with a zeroed one
    user_file **files;
    size_t file_count;
    strings words; // in the values of all lines but the claims'
} study_file;

// Reads the kernels' files and the arrays' headers too. Rejects a fault with its file and line.
study_file *study_file_read(hx_arena *arena, const char *path);
// NULL if the study shares no such array.
study_array *study_file_array(const study_file *study, const char *name);
number_line *number_lines_find(const number_lines *lines, const char *key);
void number_lines_add(hx_arena *arena, number_lines *to, const setting *line);

// hx_reject, with the line's place in front.
HX_NORETURN HX_PRINTF(2) void setting_reject(const setting *line, const char *format, ...);

#endif
