// A module's function in the place of a user's kernel.
#ifndef DRIVER_USER_TASK_H
#define DRIVER_USER_TASK_H

#include "file.h"

// Skips on another backend than the variant's, and runs its set-up. `defines` are the case's.
hx_task *task_open(hx_trial *trial, const user_file *file, const char *defines);
// These stand for the hx_user_ functions of the same names.
bool task_has(const hx_task *task, const char *entry);
uint64_t task_setting(const hx_task *task, const char *entry, uint64_t otherwise);
void task_launch(hx_task *task, const char *entry, const hx_arg *args, size_t count);
hx_buffer *task_output(const hx_task *task, const char *name);

#endif
