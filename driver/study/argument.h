// Matches one parameter of a kernel with the study's name for it.
#ifndef DRIVER_STUDY_ARGUMENT_H
#define DRIVER_STUDY_ARGUMENT_H

#include "binding.h"

// Rejects a mismatch, with the study's line and the kernel's. Notes in an array's slot how it is
// taken. The reference may take a wider type than a file has.
bound_argument argument_bind(hx_arena *arena, layout *names, const bound_pass *pass,
                             const kernel_parameter *parameter, bool reference);

#endif
