// Each adds x to y and counts the items, or fails to in a way of its own.
#define DEFINE(name, statements)                                                                   \
    kernel void name(global float *x, global float *y, global uint *count, global float *kept,     \
                     uint n)                                                                       \
    {                                                                                              \
        const size_t i = get_global_id(0);                                                         \
        if (i < n) {                                                                               \
            statements                                                                             \
        }                                                                                          \
    }

DEFINE(right, y[i] += x[i]; *count = n;)
DEFINE(unwritten, y[i] += x[i];)
DEFINE(overrun, y[i] += x[i]; *count = n; kept[i + 1] = 0;)
DEFINE(spoils, y[i] += x[i]; *count = n; x[i] = 0;)
DEFINE(racy, y[i] += x[i]; *count = n; kept[0] = x[i];)
DEFINE(remembers, kept[i] = isnan(kept[i]) ? x[i] : kept[i]; y[i] += kept[i]; *count = n;)
