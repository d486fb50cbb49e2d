// Which inputs a user's kernel supports: #define SUPPORTS "type=f32 bins<=4096".
#ifndef DRIVER_USER_SUPPORT_H
#define DRIVER_USER_SUPPORT_H

#include "file.h"

// The file's conditions, with those of the case's defaults whose parameter it does not name.
// Rejects a malformed declaration with its line.
const char *support_read(hx_arena *arena, const user_file *file, const hx_case *study);
// Skips unless the prepared point meets the file's conditions.
void support_require(hx_arena *arena, const user_file *file, const hx_point *point);

#endif
