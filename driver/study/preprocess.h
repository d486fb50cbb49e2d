// As much of the C preprocessor as it takes to read a kernel's parameters without a device.
#ifndef DRIVER_STUDY_PREPROCESS_H
#define DRIVER_STUDY_PREPROCESS_H

#include "driver/user_kernel/file.h"

// The file's words outside preprocessor lines and skipped branches, with its macros expanded. The
// given macros take the place of the file's own. What is malformed is left to the compiler.
tokens preprocess(hx_arena *arena, const user_file *file, const strings *macros,
                  const strings *values);
// The words from `first` up to `end` as text, with a blank where they had a gap.
const char *tokens_text(hx_arena *arena, const token *first, const token *end);

#endif
