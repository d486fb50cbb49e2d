// A case is data: its parameters, metrics, inputs and variants.
//
// A point is one value for each parameter. `prepare` runs once a point, then each variant runs on
// each device and gives one row. Lists end with a zeroed entry, and may be NULL when empty.
#ifndef HARNESS_CASE_H
#define HARNESS_CASE_H

#include "file.h"
#include "points.h"
#include "table.h"

#define HX_INTERFACE_VERSION 1U

typedef struct hx_point hx_point;
typedef struct hx_trial hx_trial;

// A parameter is an integer if `max` is set, one of `choices` if that is set, and else any text.
// Integers may be written 4096, 2^12 or 1e6, and are stored in decimal.
typedef struct hx_parameter {
    const char *name;
    const char *summary;
    const char *quick;   // values in the quick preset, separated by commas
    const char *full;    // values in the full preset; NULL for the same
    const char *choices; // separated by commas
    uint64_t min;
    uint64_t max;
} hx_parameter;

typedef enum hx_show {
    HX_SHOW_NEVER,    // in the CSV only
    HX_SHOW_LARGEST,  // the summary gives each variant's largest value
    HX_SHOW_SMALLEST, // or its smallest
    HX_SHOW_BY_POINT, // the same for all variants: the summary gives it beside each point
} hx_show;

typedef struct hx_metric {
    const char *name; // the CSV column; SI base units, with `_s` or `_bytes` ending the name
    const char *summary;
    hx_show show;
} hx_metric;

// The file CASE.NAME.csv: the key columns, then these.
typedef struct hx_series {
    const char *name;
    const char *summary;
    const char *columns; // separated by commas
} hx_series;

typedef enum hx_place {
    HX_ON_DEVICE, // every device
    HX_ON_CUDA,   // skipped on other backends
    HX_ON_HOST,   // once a point, with backend `cpu` and no device
} hx_place;

typedef struct hx_variant {
    const char *name;
    const char *summary;
    const char *source; // where its kernel is, as for hx_program_load
    hx_place place;
    // Sets up, calls hx_trial_measure once, and may then study the result further.
    // `prepared` is shared with the other variants.
    void (*run)(hx_trial *trial, const void *prepared);
    const void *config; // for variants that share a function: see hx_trial_variant
} hx_variant;

// How a case takes the files of --input.
typedef struct hx_input {
    const char *formats;   // for messages, such as "Matrix Market"
    const char *parameter; // takes the file's name without extensions
    // Used for files in place of the preset's sweeps. "name=" leaves a parameter empty, for
    // `prepare` to resolve from the file, unless the user sets it.
    const char *sweep;
    // The parameters, separated by commas, that a file always decides. They reach `prepare` empty.
    const char *decides;
    // Decides from hx_file_name and hx_file_peek whether the file is meant for this case.
    bool (*recognises)(hx_file *file);
    // For formats with no signature: `recognises` is asked only after the other cases.
    bool asked_last;
    // Reads the file and prints key=value lines.
    void (*inspect)(hx_arena *arena, hx_file *file);
    // Optional: how many files in a row make one point, if not 1. It sees all that are left.
    size_t (*files_per_point)(const hx_point *point);
} hx_input;

// A fact about an input that is no parameter, such as its longest row.
typedef struct hx_trait {
    const char *name;
    const char *summary;
} hx_trait;

// It grows only at its end: a module's copy is as long as the header that it was built with.
typedef struct hx_case {
    uint32_t version; // HX_INTERFACE_VERSION
    const char *name;
    const char *question;
    const char *rate_unit; // such as "items/s"
    const hx_parameter *parameters;
    // A sweep such as "keys=zipf bins=16,2^20" is every combination of its values and the preset's
    // values of the other parameters. Without sweeps a preset is every combination of its values.
    // "variant=a,b" in a sweep runs only those at its points, unless the user gives --variant.
    // "keep=n,bins" leaves a sweep out where --set gives one of those parameters another value.
    const char *const *quick_sweeps;
    const char *const *full_sweeps;
    const hx_metric *metrics;
    const hx_series *series;
    const hx_variant *variants;
    // Variant names, separated by commas. A row's baseline is the first that was not skipped at its
    // point, on its own device, on the same card under another backend, or on the host.
    const char *baselines;
    const hx_input *input;
    // Optional: calls hx_reject on a bad value or combination, before anything runs. It must be
    // quick and start no threads.
    void (*validate)(const hx_point *point);
    // Builds the seeded input and the CPU reference in the point's arena.
    const void *(*prepare)(hx_point *point);
    // Optional: prints findings below the summary table, from one device's rows of CASE.csv.
    void (*remark)(const hx_table *rows);
    // Optional: draws the points of --preset survey.
    void (*survey)(hx_points *points);
    // Optional: adds small, hard inputs. A user's kernel must pass them all before it is timed, and
    // so must every variant in the full preset.
    void (*battery)(hx_points *points);
    // What a user's kernel can name, beside the parameters, to say which inputs it supports.
    const hx_trait *traits;
    // Conditions such as "type=f32,f64". Each binds the kernels that do not name its parameter, so
    // a kernel never meets a value that was added after it was written.
    const char *supported_by_default;
    // Variants, separated by commas, that time only the repeated step of the task. Their baselines
    // are among them, the others' are not, and the advice ranks them apart.
    const char *apart;
    // For a case that takes --points: the parameters, separated by commas, that the file decides.
    // They reach `prepare` empty.
    const char *positions_decide;
    // An assignment such as "type=f32", for a case whose presets need doubles. Where a device has
    // none, the points are run with it, unless --set gives that parameter.
    const char *without_doubles;
} hx_case;

HX_API hx_arena *hx_point_arena(const hx_point *point);
// Its position among the case's points in this run, from 0.
HX_API size_t hx_point_index(const hx_point *point);
// The value of --seed. Each point of the battery has its own, drawn from that.
HX_API uint64_t hx_point_seed(const hx_point *point);
HX_API const char *hx_point_text(const hx_point *point, const char *parameter);
// 0 for an empty value.
HX_API uint64_t hx_point_integer(const hx_point *point, const char *parameter);
HX_API bool hx_point_is(const hx_point *point, const char *parameter, const char *value);
// In the battery, the NAME of the point's `hard=NAME`, or "" without one. NULL at any other point.
HX_API const char *hx_point_hard(const hx_point *point);
// The path of the point's file number `index`, or NULL. Generated inputs have none.
HX_API const char *hx_point_file(const hx_point *point, size_t index);
// The path given to --points, or NULL.
HX_API const char *hx_point_positions(const hx_point *point);
// In `prepare`: replaces a value by what the input decided, for this point's rows.
HX_API HX_PRINTF(3) void hx_point_resolve(hx_point *point, const char *parameter,
                                          const char *format, ...);
// In `prepare`: gives one of the case's traits its value.
HX_API void hx_point_trait(hx_point *point, const char *name, double value);

#endif
