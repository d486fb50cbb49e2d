// Which of the architectures in a module of nvcc's the GPU runs. CUB's tuning follows from it.
#ifndef CASES_MODULE_CODE_H
#define CASES_MODULE_CODE_H

#include <harness.h>

typedef struct module_code_query {
    // The architectures of the machine code and of the PTX behind it. False if there is no code
    // that the current GPU can run.
    bool (*find)(int *machine, int *source);
} module_code_query;

// Puts library.NAME.sm_MACHINE = compute_SOURCE in run.csv, or skips.
static inline void module_code_record(hx_trial *trial, const char *module, const char *name)
{
    const module_code_query *query =
        (const module_code_query *)hx_module_symbol(module, "module_code");
    int machine = 0;
    int source = 0;
    if (!query->find(&machine, &source)) {
        hx_skip("the %s module has no code that this GPU and driver can run: name the GPU in "
                "-Dgpu_archs",
                module);
    }
    hx_trial_library(trial, hx_format(hx_trial_arena(trial), "%s.sm_%d", name, machine),
                     "compute_%d", source);
}

#endif
