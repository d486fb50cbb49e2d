// Reads digits, and then a power if there is one.
#include "count.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

// Returns the text after the digits, or NULL if there are none or too many.
static const char *parse_digits(const char *text, uint64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && errno == 0 ? end : NULL;
}

bool parse_count(const char *text, uint64_t *count)
{
    const char *rest = parse_digits(text, count);
    if (!rest || *rest == '\0') {
        return rest != NULL;
    }
    const bool power = *rest == '^';
    if (!power && *rest != 'e' && *rest != 'E') {
        return false;
    }
    uint64_t exponent = 0;
    rest = parse_digits(rest + 1, &exponent);
    if (!rest || *rest || exponent > 64) {
        return false;
    }
    const uint64_t base = power ? *count : 10;
    *count = power ? 1 : *count;
    for (; exponent > 0; exponent--) {
        if (__builtin_mul_overflow(*count, base, count)) {
            return false;
        }
    }
    return true;
}
