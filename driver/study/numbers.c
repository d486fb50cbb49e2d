// Reads and writes elements by their type. The floats of 16 bits are coded here, as C has none.
#include "numbers.h"

#include <harness/device.h>

#include <math.h>
#include <string.h>

typedef struct real_format {
    int fraction_bits;
    int least_exponent; // of a normal number; the largest is 1 minus this
} real_format;

static real_format short_format(const number_type type)
{
    return type.kind == 'B' ? (real_format){7, -126} : (real_format){10, -14};
}

static real_format format_of(const number_type type)
{
    return type.bytes == 2   ? short_format(type)
           : type.bytes == 4 ? (real_format){23, -126}
                             : (real_format){52, -1022};
}

bool type_is_real(const number_type type)
{
    return type.kind == 'f' || type.kind == 'B';
}

bool type_is_like(const number_type one, const number_type other)
{
    return one.bytes == other.bytes &&
           (one.kind == other.kind || (!type_is_real(one) && !type_is_real(other)));
}

const char *type_name(hx_arena *arena, const number_type type)
{
    const char *family = type.kind == 'f'   ? "float"
                         : type.kind == 'B' ? "bfloat"
                         : type.kind == 'u' ? "uint"
                                            : "int";
    return hx_format(arena, "%s%u", family, 8 * type.bytes);
}

number_type type_of_npy(const hx_npy *array)
{
    return (number_type){(char)(array->kind == 'b' ? 'u' : array->kind), array->element_bytes};
}

static int exponent_of(const real_format format, const double value)
{
    const int exponent = value != 0 ? ilogb(value) : format.least_exponent;
    return exponent > format.least_exponent ? exponent : format.least_exponent;
}

double type_ulp(const number_type type, const double value)
{
    const real_format format = format_of(type);
    return type_is_real(type) ? ldexp(1, exponent_of(format, value) - format.fraction_bits) : 1;
}

bool type_holds(const number_type type, const long double value)
{
    if (type_is_real(type)) {
        return fabsl(value) < ldexpl(1, 2 - format_of(type).least_exponent);
    }
    const long double end = ldexpl(1, 8 * (int)type.bytes - (type.kind == 'i'));
    return value == floorl(value) && value < end && value >= (type.kind == 'i' ? -end : 0);
}

static double decode_short(const real_format format, const uint16_t bits)
{
    const int one = 1 << format.fraction_bits;
    const int field = (bits & 0x7fff) / one;
    const int fraction = bits % one;
    double magnitude =
        ldexp(field ? one + fraction : fraction,
              format.least_exponent + (field ? field - 1 : 0) - format.fraction_bits);
    if (field == 0x7fff / one) {
        magnitude = fraction ? (double)NAN : (double)INFINITY;
    }
    return bits & 0x8000 ? -magnitude : magnitude;
}

// A fraction that rounds up carries into the exponent, and from there to infinity.
static uint16_t encode_short(const real_format format, const double value)
{
    const int one = 1 << format.fraction_bits;
    const int infinity = 0x7fff / one * one;
    double bits = isnan(value) ? 0x7fff : infinity;
    if (isfinite(value)) {
        const int exponent = exponent_of(format, value);
        bits = fmin(bits, nearbyint(ldexp(fabs(value), format.fraction_bits - exponent)) +
                              (exponent - format.least_exponent) * one);
    }
    return (uint16_t)((signbit(value) ? 0x8000 : 0) + (int)bits);
}

long double number_get(const number_type type, const void *data, const size_t index)
{
    if (type_is_real(type)) {
        return type.bytes == 4 ? ((const float *)data)[index]
               : type.bytes == 8
                   ? ((const double *)data)[index]
                   : decode_short(short_format(type), ((const uint16_t *)data)[index]);
    }
    const uint64_t bits = type.bytes == 1   ? ((const uint8_t *)data)[index]
                          : type.bytes == 2 ? ((const uint16_t *)data)[index]
                          : type.bytes == 4 ? ((const uint32_t *)data)[index]
                                            : ((const uint64_t *)data)[index];
    const uint64_t sign = UINT64_C(1) << (8 * type.bytes - 1) % 64;
    return type.kind == 'i' && (bits & sign) ? -(long double)(sign - (bits ^ sign))
                                             : (long double)bits;
}

static uint64_t integer_bits(const long double value)
{
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

void number_set(const number_type type, void *data, const size_t index, const long double value)
{
    const bool real = type_is_real(type);
    if (real && type.bytes == 4) {
        ((float *)data)[index] = (float)value;
    } else if (real && type.bytes == 8) {
        ((double *)data)[index] = (double)value;
    } else if (real) {
        ((uint16_t *)data)[index] = encode_short(short_format(type), (double)value);
    } else if (type.bytes == 1) {
        ((uint8_t *)data)[index] = (uint8_t)integer_bits(value);
    } else if (type.bytes == 2) {
        ((uint16_t *)data)[index] = (uint16_t)integer_bits(value);
    } else if (type.bytes == 4) {
        ((uint32_t *)data)[index] = (uint32_t)integer_bits(value);
    } else {
        ((uint64_t *)data)[index] = integer_bits(value);
    }
}

bool number_is_poison(const numbers *array, const size_t index)
{
    static const uint32_t poison[] = {HX_POISON, HX_POISON};
    const size_t offset = index * array->type.bytes;
    return memcmp((const char *)array->data + offset, (const char *)poison + offset % sizeof poison,
                  array->type.bytes) == 0;
}

numbers numbers_convert(hx_arena *arena, const numbers *from, const number_type type,
                        const char *where, const char *name)
{
    if (from->type.kind == type.kind && from->type.bytes == type.bytes) {
        return *from;
    }
    const size_t count = from->count;
    void *data = hx_resize(arena, NULL, count, type.bytes);
    size_t first = count;
#pragma omp parallel for reduction(min : first) if (count > NUMBERS_FOR_THREADS)
    for (size_t i = 0; i < count; i++) {
        const long double value = number_get(from->type, from->data, i);
        if (type_is_real(type) || type_holds(type, value)) {
            number_set(type, data, i, value);
        } else if (i < first) {
            first = i;
        }
    }
    if (first < count) {
        hx_reject("%s: %s[%zu] is %.20Lg, which the kernel's %s does not hold", where, name, first,
                  number_get(from->type, from->data, first), type_name(arena, type));
    }
    return (numbers){type, count, data};
}
