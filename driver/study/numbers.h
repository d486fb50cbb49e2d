// Arrays on the host, of any type that a kernel's parameter can point to.
#ifndef DRIVER_STUDY_NUMBERS_H
#define DRIVER_STUDY_NUMBERS_H

#include <harness/npy.h>

// Loops over fewer numbers than this stay on one thread.
#define NUMBERS_FOR_THREADS 65536U

typedef struct number_type {
    char kind; // 'i', 'u', 'f', or 'B' for bfloat16; 0 for none
    uint32_t bytes;
} number_type;

typedef struct numbers {
    number_type type;
    size_t count;
    const void *data; // NULL until they are made
} numbers;

bool type_is_real(number_type type);
// Whether the two differ at most in their sign.
bool type_is_like(number_type one, number_type other);
// As NumPy calls it, such as "float32".
const char *type_name(hx_arena *arena, number_type type);
number_type type_of_npy(const hx_npy *array);
// The step from this value to the next larger magnitude; 1 for integers.
double type_ulp(number_type type, double value);
// Whether a real type does not overflow, or an integer type has that very value.
bool type_holds(number_type type, long double value);

long double number_get(number_type type, const void *data, size_t index);
// Rounds to the nearest. The type must hold the value if it is an integer.
void number_set(number_type type, void *data, size_t index, long double value);
// Whether the element is as a fill with HX_POISON leaves it.
bool number_is_poison(const numbers *array, size_t index);
// The array itself if it has that type. Rejects a value that an integer type does not hold.
numbers numbers_convert(hx_arena *arena, const numbers *from, number_type type, const char *where,
                        const char *name);

#endif
