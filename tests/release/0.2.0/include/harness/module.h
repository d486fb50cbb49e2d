// Exporting a case from a shared module, for --load.
#ifndef HARNESS_MODULE_H
#define HARNESS_MODULE_H

#include "case.h"

// Defines the module's case from the fields of hx_case after `version`:
//
//     HX_EXPORT_CASE(.name = "mine", .question = "Which is faster?", ...);
//
// The case's kernels, claims.ini, advice.ini and NAME-FIGURE.gp are looked up in the folder of the
// file that says this or, if that is gone, in the module's folder.
#define HX_EXPORT_CASE(...)                                                                        \
    HX_API const char hx_loaded_source[];                                                          \
    HX_API const hx_case hx_loaded_case;                                                           \
    const char hx_loaded_source[] = __FILE__;                                                      \
    const hx_case hx_loaded_case = {.version = HX_INTERFACE_VERSION, __VA_ARGS__}

#endif
