// An exception must not unwind through the driver's C.
#include "guard.h"

#include <cstdio>
#include <exception>

bool guard_throws(void (*const function)(void *), void *const argument, char *const text,
                  const size_t capacity)
{
    try {
        function(argument);
        return false;
    } catch (const std::exception &thrown) {
        std::snprintf(text, capacity, "%s", thrown.what());
    } catch (...) {
        std::snprintf(text, capacity, "an exception that is no std::exception");
    }
    return true;
}
