// How a case takes a user's kernel. Each file of --kernel becomes a variant for each combination of
// its -D values. The harness compiles it, checks its parameters and works out its launch shape; the
// case gives it buffers, and checks and times it like its own. See docs/kernels.md.
#ifndef HARNESS_USER_H
#define HARNESS_USER_H

#include "trial.h"

// A kernel that the user's file defines. NAME_2, NAME_3 and so on, if it has them, run after it.
typedef struct hx_entry {
    const char *name;
    const char *summary;
    // In OpenCL C, separated by ", ". A type may be one of the macros given to hx_user_load.
    const char *parameters;
    const char *items;   // what the default launch covers: an expression of the scalar parameters
    const char *setting; // optional: a further macro of the file, for hx_user_setting
    bool optional;
} hx_entry;

typedef struct hx_macro {
    const char *name;
    const char *summary;
} hx_macro;

// Lists end with a zeroed entry.
typedef struct hx_contract {
    const hx_case *study;
    const hx_entry *entries; // a file belongs to the case whose first entry it names
    const hx_macro *macros;  // that hx_user_load defines, for `harness cases`; may be NULL
    // The variant to beat. Where a sweep runs only some variants, the user's run beside this one.
    // May be NULL.
    const char *rival;
    // Like a variant's `run`.
    void (*run)(hx_trial *trial, const void *prepared);
} hx_contract;

// A module that exports one beside its hx_loaded_case takes --kernel too.
HX_API const hx_contract hx_loaded_contract;

typedef struct hx_user hx_user;

// Compiles the trial's file after these defines, written as for hx_program_load. Rejects a file
// that does not compile, lacks an entry, or has other parameters than the entry's.
HX_API HX_PRINTF(2) hx_user *hx_user_load(hx_trial *trial, const char *defines_format, ...);
HX_API bool hx_user_has(const hx_user *user, const char *entry);
// A case that defines the macro HX_IMAGE lets an entry take a texture as its first parameter.
HX_API bool hx_user_takes_texture(const hx_user *user, const char *entry);
// Which of the choices, separated by commas, the trial's file names by #define MACRO "CHOICE". It
// is 0 without such a line. Rejects another choice.
HX_API size_t hx_user_declared(const hx_trial *trial, const char *macro, const char *choices);
// The value of the entry's `setting` for these arguments, or `otherwise` if the file has none.
// Only the scalars among them count.
HX_API uint64_t hx_user_setting(hx_user *user, const char *entry, const hx_arg *args, size_t count,
                                uint64_t otherwise);
// Launches each pass of the entry, with the scratch and local memory that the file asks for. It
// waits for the device only when the scalar arguments differ from the last call's.
HX_API void hx_user_launch(hx_user *user, const char *entry, const hx_arg *args, size_t count);
#define HX_USER_LAUNCH(user, entry, ...) hx_user_launch(user, entry, HX_LIST(hx_arg, __VA_ARGS__))

// What a module's function took with hx_task_output in the latest launch. Fails if it took none.
HX_API hx_buffer *hx_user_output(const hx_user *user, const char *name);

// A count that fills its groups hides a missing `if (i < n)`, and a number of groups that is
// rounded down. So after its measurements, a case runs such a count less one on the same buffers,
// where the surplus work item gives a wrong result and no crash.
static inline bool hx_user_needs_recheck(const uint64_t count)
{
    return count > 0 && count % 2 == 0;
}

// Runs the work once, untimed, and checks it. An error names the counts, given as in "n = 1023".
HX_API HX_PRINTF(3) void hx_user_recheck(hx_trial *trial, const hx_work *work,
                                         const char *counts_format, ...);
// Fails unless this element of an output, the first past the count, still starts with poison.
HX_API void hx_user_expect_unwritten(const char *what, const hx_buffer *buffer, size_t index,
                                     size_t element_bytes);

#endif
