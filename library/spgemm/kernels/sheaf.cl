// A sheaf is up to 32 consecutive rows of A, of which each lane of a subgroup knows one.

// PoCL copies all the code after a loop with barriers that can be skipped, which for these kernels
// takes minutes. So where barriers emulate subgroups, such a loop has an idle turn in place of
// none.
#ifdef HX_SUBGROUPS
#define MAY_IDLE false
#else
#define MAY_IDLE true
#endif
#define WHILE_TOGETHER(condition)                                                                  \
    for (bool again = MAY_IDLE || (condition); again; again = (condition))

typedef struct factors {
    __global const uint *a_columns;
    __global const REAL *a_values; // null while counting
    __global const uint *b_starts;
    __global const uint *b_columns;
    __global const REAL *b_values;
} factors;

// Past the last row, lanes have an empty one.
static inline range row_or_none(__global const uint *starts, const uint row, const uint end)
{
    const range entries = {starts[min(row, end)], starts[min(row + 1, end)]};
    return entries;
}
