// Users' kernels, as the rest of the driver sees them: further variants of a case.
#ifndef DRIVER_USER_H
#define DRIVER_USER_H

#include "driver/plan/catalog.h"
#include "driver/plan/request.h"
#include "file.h"

// The column of CASE.csv that holds the path of a user's file, in the rows that ran it.
#define USER_FILE_COLUMN "kernel"
// The one that says why the kernel cannot be vouched for, although the row is right.
#define USER_DOUBT_COLUMN "unproven"

// Replaces each chosen case that gets a file of --kernel by a copy with the file's variants. In
// `asked`, a --set of a macro becomes a define, and --variant gains the files that it leaves out.
void user_add_kernels(hx_arena *arena, catalog *known, request *asked);

// The text with _ for each mark that would not stay one word in globs, lists and plot scripts.
const char *user_plain_name(hx_arena *arena, const char *text);
// A variant that fills the kernel's columns, and then calls the `run` of its file's contract.
hx_variant user_variant(const char *name, const user_kernel *kernel);
bool user_owns(const hx_variant *variant);
// Whether a user's variant has a compare-and-swap whose result it drops.
bool user_ignores_a_swap(const hx_variant *variant);
// The files behind the case's users' variants, with those that they include.
strings user_files(hx_arena *arena, const hx_case *study);
// Adds the options that make the variant exist, if any, and returns its name under them.
const char *user_replay(hx_arena *arena, const hx_variant *variant, strings *words);

// For `harness cases`: the signature and launch shape, if the case takes a kernel.
void user_print_contract(hx_arena *arena, const hx_case *study);
// And the variants that the loaded modules add to it.
void user_print_added(const catalog *known, const hx_case *study);

#endif
