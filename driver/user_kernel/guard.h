// Calls a module's function, which may be C++.
#ifndef DRIVER_USER_GUARD_H
#define DRIVER_USER_GUARD_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Returns whether it threw, and then the exception's text in `text`.
bool guard_throws(void (*function)(void *), void *argument, char *text, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
