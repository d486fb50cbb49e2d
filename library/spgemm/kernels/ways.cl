// One lane merges the few sorted rows of B that its row of A names, with their heads in registers.
//
// `count` is a constant wherever it stands here, so that each loop unrolls.

#define WAYS_FUNCTION static inline __attribute__((always_inline))

// Runs a statement with `count` as a constant that covers `length` ways.
#ifdef HX_SUBGROUPS
#define WITH_WAYS(length, statement)                                                               \
    if ((length) <= 4) {                                                                           \
        const uint count = 4;                                                                      \
        statement;                                                                                 \
    } else if ((length) <= 5) {                                                                    \
        const uint count = 5;                                                                      \
        statement;                                                                                 \
    } else if ((length) <= 7) {                                                                    \
        const uint count = 7;                                                                      \
        statement;                                                                                 \
    } else {                                                                                       \
        const uint count = MERGE_WAYS;                                                             \
        statement;                                                                                 \
    }
#else
#define WITH_WAYS(length, statement)                                                               \
    {                                                                                              \
        const uint count = MERGE_WAYS;                                                             \
        (void)(length);                                                                            \
        statement;                                                                                 \
    }
#endif

typedef struct ways {
    uint at[MERGE_WAYS];
    uint ends[MERGE_WAYS];
    uint heads[MERGE_WAYS]; // the column at `at`, or NONE
} ways;

WAYS_FUNCTION void load_head(ways *from, const factors in, const uint way)
{
    from->heads[way] = from->at[way] < from->ends[way] ? in.b_columns[from->at[way]] : NONE;
}

// Returns the row's products.
WAYS_FUNCTION uint open_ways(ways *from, const factors in, const range row, const uint count)
{
    uint b_rows[MERGE_WAYS];
#pragma unroll
    for (uint way = 0; way < count; way++) {
        b_rows[way] = row.begin + way < row.end ? (in.a_columns + row.begin)[way] : NONE;
    }
    uint products = 0;
#pragma unroll
    for (uint way = 0; way < count; way++) {
        const range none = {0, 0};
        const range named = b_rows[way] != NONE ? row_range(in.b_starts, b_rows[way]) : none;
        from->at[way] = named.begin;
        from->ends[way] = named.end;
        products += named.end - named.begin;
    }
    return products;
}

WAYS_FUNCTION void load_heads(ways *from, const factors in, const uint count)
{
#pragma unroll
    for (uint way = 0; way < count; way++) {
        load_head(from, in, way);
    }
}

WAYS_FUNCTION uint least_head(const ways *from, const uint count)
{
    uint least = NONE;
#pragma unroll
    for (uint way = 0; way < count; way++) {
        least = min(least, from->heads[way]);
    }
    return least;
}

// Moves on if the way's head is `column`. NVIDIA's compiler would branch, at twice the cost.
WAYS_FUNCTION void pass_head(ways *from, const factors in, const uint column, const uint way)
{
#ifdef HX_PTX
    __asm__("{ .reg .pred hit, more;"
            "  setp.eq.u32 hit, %0, %2;"
            "  @hit add.u32 %1, %1, 1;"
            "  @hit mov.u32 %0, 0xffffffff;"
            "  setp.lt.and.u32 more, %1, %3, hit;"
            "  @more ld.global.nc.u32 %0, [%4+4]; }"
            : "+r"(from->heads[way]), "+r"(from->at[way])
            : "r"(column), "r"(from->ends[way]), "l"(in.b_columns + from->at[way]));
#else
    if (from->heads[way] == column) {
        from->at[way]++;
        load_head(from, in, way);
    }
#endif
}
