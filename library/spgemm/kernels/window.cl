// A bitmap of a row's columns in local memory. The bits before a column give its sorted place.

typedef struct window {
    LOCAL uint *bits;
    LOCAL uint *ranks; // the bits set before each word
    uint first;        // word
    uint words;
} window;

// Whether an entry of A names the row of B after the previous entry's, with the same columns.
static inline bool repeats_previous(const operands in, const uint entry)
{
    const uint b_row = in.a_columns[entry];
    return entry > in.begin && in.a_columns[entry - 1] + 1 == b_row && in.b_repeats[b_row];
}

// The tiles that an entry of A adds to the row.
static inline range named_tiles(const operands in, const uint entry)
{
    range named = {0, 0};
    if (entry < in.end) {
        const uint b_row = in.a_columns[entry];
        const uint count = in.tile_counts[b_row];
        named.begin = in.b_starts[b_row];
        named.end = named.begin + (repeats_previous(in, entry) ? 0U : count);
    }
    return named;
}

// The first of the tiles, or of the columns, that lies in `word` or after it.
static inline uint first_from_word(const operands in, const bool tiled, range within,
                                   const uint word)
{
    while (within.begin < within.end) {
        const uint middle = within.begin + (within.end - within.begin) / 2;
        if ((tiled ? in.tiles[middle].x : in.b_columns[middle] / WORD_BITS) < word) {
            within.begin = middle + 1;
        } else {
            within.end = middle;
        }
    }
    return within.begin;
}

static inline range clip(const operands in, const bool tiled, const window view, range whole)
{
    whole.begin = first_from_word(in, tiled, whole, view.first);
    whole.end = first_from_word(in, tiled, whole, view.first + view.words);
    return whole;
}

// Sets the bits of the row's columns. If the window is only a part of the row's, `next_word` is
// lowered to the first word beyond it that has a column.
static inline void window_mark(const team us, const operands in, const window view,
                               const bool partial, LOCAL uint *next_word)
{
    team_fill(view.bits, view.words, 0);
    for (uint base = in.begin; base < in.end; base += TEAM) {
        const range whole = named_tiles(in, base + team_rank());
        const range mine = partial ? clip(in, true, view, whole) : whole;
        walk w = walk_begin(us, mine, 0, false);
        if (mine.end < whole.end) {
            atomic_min(next_word, in.tiles[mine.end].x);
        }
        while (walk_continues(&w)) {
            uint2 tiles[BATCH];
#pragma unroll
            for (uint i = 0; i < BATCH; i++) {
                uint owner;
                const uint at = walk_next(us, &w, &owner);
                tiles[i] = at != NONE ? in.tiles[at] : make_uint2(0, 0);
            }
#pragma unroll
            for (uint i = 0; i < BATCH; i++) {
                if (tiles[i].y != 0) {
                    atomic_or(view.bits + (tiles[i].x - view.first), tiles[i].y);
                }
            }
        }
    }
    team_sync(us);
}

static inline uint quad_popcount(const uint4 quad)
{
    return popcount(quad.x) + popcount(quad.y) + popcount(quad.z) + popcount(quad.w);
}

static inline uint window_count(const team us, const window view)
{
    uint count = 0;
    for (uint quad = team_rank(); quad * 4 < view.words; quad += TEAM) {
        count += quad_popcount(((LOCAL const uint4 *)view.bits)[quad]);
    }
    return team_sum(us, count);
}

// Fills the ranks and returns the number of columns. The team must synchronise before it uses them.
static inline uint window_rank(const team us, const window view)
{
    LOCAL const uint4 *bits = (LOCAL const uint4 *)view.bits;
    const uint quads = (view.words + 3) / 4;
    // An odd stride keeps the lanes in different banks.
    const uint each = (quads + TEAM - 1) / TEAM | 1U;
    const uint begin = team_rank() * each;
    const uint end = min(quads, begin + each);
    uint count = 0;
#pragma unroll 1
    for (uint quad = begin; quad < end; quad++) {
        count += quad_popcount(bits[quad]);
    }
    uint total;
    uint rank = team_scan(us, count, &total);
#pragma unroll 1
    for (uint quad = begin; quad < end; quad++) {
        const uint4 set = bits[quad];
        const uint second = rank + popcount(set.x);
        const uint third = second + popcount(set.y);
        const uint fourth = third + popcount(set.z);
        ((LOCAL uint4 *)view.ranks)[quad] = make_uint4(rank, second, third, fourth);
        rank = fourth + popcount(set.w);
    }
    return total;
}

static inline uint window_slot(const window view, const uint column)
{
    const uint word = column / WORD_BITS - view.first;
    return view.ranks[word] + popcount(view.bits[word] & ((1U << column % WORD_BITS) - 1));
}
