// What a case asks of a user's file, and the macros by which the file shapes its launches.
#ifndef DRIVER_USER_CONTRACT_H
#define DRIVER_USER_CONTRACT_H

#include "core/list.h"

#include <harness/user.h>

#define USER_MAX_PASSES 8U
#define USER_DEFAULT_GROUP_SIZE 256U

// Defined in cases/cases.c; each ends with NULL. The second has those of the cases that ask
// something else of a module's function than of a kernel.
extern const hx_contract *const built_in_contracts[];
extern const hx_contract *const built_in_module_contracts[];

// All but the last are given for each pass.
typedef enum shape_macro {
    SHAPE_GROUP_SIZE,
    SHAPE_GROUPS,
    SHAPE_LOCAL_BYTES,
    SHAPE_SCRATCH_BYTES,
    SHAPE_MACROS,
} shape_macro;

extern const hx_macro shape_macros[SHAPE_MACROS];

// NULL if the case takes no kernel.
const hx_contract *contract_of(hx_arena *arena, const hx_case *study);
const hx_contract *contract_for_modules(hx_arena *arena, const hx_case *study);
// The kernel of an entry's pass, from 0: scatter, scatter_2 and so on.
const char *contract_pass(hx_arena *arena, const hx_entry *entry, size_t pass);
// The macro's form for one kernel, such as SCATTER_2_GROUPS.
const char *contract_own_macro(hx_arena *arena, const char *kernel, shape_macro macro);
// Whether the harness reads this macro from a file.
bool contract_reads(hx_arena *arena, const hx_contract *contract, const char *name);
// Whether the harness defines it.
bool contract_defines(const hx_contract *contract, const char *name);
strings contract_parameters(hx_arena *arena, const hx_entry *entry);
strings contract_parameter_names(hx_arena *arena, const hx_entry *entry);
// So that a stray write is reported under the name of its parameter.
void contract_name_buffers(const strings *names, const hx_arg *args, size_t count);
// "kernel void NAME(...)", or its CUDA form, on one line.
const char *contract_signature(hx_arena *arena, const hx_entry *entry, bool cuda);

#endif
