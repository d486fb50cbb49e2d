// A team is the TEAM work items that make one row of C; a group holds TEAMS of them. This file has
// the arguments that all counting and computing kernels share, and what a team does together.

#include "rows.cl"

#define GROUP (TEAM * TEAMS)
// Where subgroups are native, a team of one subgroup needs no barrier. Only then is TEAMS above 1.
#if TEAM == 32 && defined(HX_SUBGROUPS)
#define SUBGROUP_TEAM
#endif

// `c_starts` receives the counts in the counting pass. The launch makes `list_count` rows.
// NOLINTBEGIN(readability-non-const-parameter): each kernel writes only a part of C.
#define JOB_PARAMETERS                                                                             \
    __global const uint *restrict a_starts, __global const uint *restrict a_columns,               \
        __global const REAL *restrict a_values, __global const uint *restrict b_starts,            \
        __global const uint *restrict b_columns, __global const REAL *restrict b_values,           \
        __global const uchar *restrict b_repeats, __global const uint2 *restrict tiles,            \
        __global const uint *restrict tile_counts, __global uint *restrict c_starts,               \
        __global uint *restrict c_columns, __global REAL *restrict c_values,                       \
        __global const row_summary *restrict summaries, const uint by_entry,                       \
        __global const ushort *restrict kinds, __global const uchar *restrict runs,                \
        __global const uint *restrict list, const uint list_first, const uint list_count,          \
        const team_room room, LOCAL_BLOCK memory
// NOLINTEND(readability-non-const-parameter)

typedef struct operands {
    __global const uint *a_columns;
    __global const REAL *a_values;
    __global const uint *b_starts;
    __global const uint *b_columns;
    __global const REAL *b_values;
    __global const uchar *b_repeats;
    __global const uint2 *tiles;
    __global const uint *tile_counts;
    uint begin; // the entries of the team's row of A
    uint end;
} operands;

typedef struct team {
    subgroup sg;
    LOCAL uint *sums;
    LOCAL uint *ends;          // of each staged range, counted over all of them
    LOCAL uint *subgroup_ends; // every 32nd of those, which would share a bank
    LOCAL uint *shifts;        // from that count to an index of B
    LOCAL REAL *factors;       // the entry of A that each range is multiplied by
} team;

// NVIDIA's OpenCL takes arrays far larger than the blocks that it gives at launch.
#if defined(DECLARED_BYTES) && DECLARED_BYTES > 0
#define TEAM_MEMORY                                                                                \
    __local uint4 declared[DECLARED_BYTES / 16];                                                   \
    LOCAL uchar *team_memory = (LOCAL uchar *)declared
#else
#define TEAM_MEMORY LOCAL uchar *team_memory = local_block(uchar, memory)
#endif

// Opens a kernel: declares the team's `row`, its operands `in`, and the team `us`. The list is
// taken from its end, where the longest rows are.
#define TEAM_BEGIN                                                                                 \
    SUBGROUP_DECLARE(sg, GROUP);                                                                   \
    TEAM_MEMORY;                                                                                   \
    __local uint team_sums[2 * GROUP / SUBGROUP_SIZE];                                             \
    if (TEAMS > 1 && team_number() >= list_count) {                                                \
        return;                                                                                    \
    }                                                                                              \
    const uint row = list[list_first + list_count - 1 - team_number()];                            \
    const operands in = {a_columns, a_values, b_starts,    b_columns,     b_values,                \
                         b_repeats, tiles,    tile_counts, a_starts[row], a_starts[row + 1]};      \
    const team us = team_at(sg, team_sums, team_memory, room.bytes)

static inline uint team_rank(void)
{
    return TEAMS > 1 ? subgroup_lane() : (uint)get_local_id(0);
}

static inline uint team_in_group(void)
{
    return TEAMS > 1 ? (uint)get_local_id(0) / TEAM : 0U;
}

static inline uint team_number(void)
{
    return (uint)get_group_id(0) * TEAMS + team_in_group();
}

static inline team team_at(const subgroup sg, LOCAL uint *sums, LOCAL uchar *memory,
                           const uint bytes)
{
    team us;
    us.sg = sg;
    us.sums = sums;
    us.subgroup_ends = sums + GROUP / SUBGROUP_SIZE;
    us.ends = (LOCAL uint *)(memory + team_in_group() * bytes);
    us.shifts = us.ends + TEAM;
    us.factors = (LOCAL REAL *)(us.shifts + TEAM);
    return us;
}

// The rest of the team's local memory, 16-byte aligned.
static inline LOCAL uint *team_space(const team us)
{
    return (LOCAL uint *)(us.factors + TEAM);
}

static inline void team_sync(const team us)
{
#ifdef SUBGROUP_TEAM
    subgroup_sync(us.sg);
#else
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

// Lanes that leave a loop of atomics at different times otherwise stay apart, and run what follows
// several times over. All of a subgroup's lanes call it.
static inline void reconverge(const team us)
{
#ifdef HX_SUBGROUPS
    subgroup_sync(us.sg);
#endif
}

// The sum over the work items before this one. It synchronises the team, which must synchronise
// again before the next scan.
static inline uint team_scan(const team us, const uint value, uint *total)
{
#ifdef SUBGROUP_TEAM
    subgroup_sync(us.sg);
    *total = subgroup_sum(us.sg, value);
    return subgroup_scan(us.sg, value) - value;
#else
    return group_scan_before(us.sg, us.sums, value, total);
#endif
}

static inline uint team_sum(const team us, const uint value)
{
#ifdef SUBGROUP_TEAM
    subgroup_sync(us.sg);
    return subgroup_sum(us.sg, value);
#else
    uint total;
    team_scan(us, value, &total);
    return total;
#endif
}

// Fills whole quads: the words are 16-byte aligned, and have room up to the next multiple of 4.
static inline void team_fill(LOCAL uint *words, const uint count, const uint value)
{
#pragma unroll 1
    for (uint quad = team_rank(); quad * 4 < count; quad += TEAM) {
        ((LOCAL uint4 *)words)[quad] = make_uint4(value, value, value, value);
    }
}

static inline void team_clear_sums(LOCAL REAL *sums, const uint count)
{
    team_fill((LOCAL uint *)sums, count * (uint)(sizeof(REAL) / sizeof(uint)), 0);
}
