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
static inline uint first_from_word(const operands in, const bool tiled, const range whole,
                                   const uint word)
{
    range within = whole;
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

static inline range clip(const operands in, const bool tiled, const window view, const range whole)
{
    range part = whole;
    part.begin = first_from_word(in, tiled, part, view.first);
    part.end = first_from_word(in, tiled, part, view.first + view.words);
    return part;
}

static inline uint window_slot(const window view, const uint column)
{
    const uint word = column / WORD_BITS - view.first;
    return view.ranks[word] + popcount(view.bits[word] & ((1U << column % WORD_BITS) - 1));
}

// The same where `lower` has only the words for which `upper` has a bit, from `first_word` on.
static inline uint sparse_slot(const window upper, const window lower, const uint first_word,
                               const uint column)
{
    return window_slot(lower, window_slot(upper, column / WORD_BITS - first_word) * WORD_BITS +
                                  column % WORD_BITS);
}

// What a bitmap has a bit for: each column of a span, each of its words, or each column of the
// words that an upper bitmap has.
#define MARK_ALL 0
#define MARK_UPPER 1
#define MARK_LOWER 2

// Without tiles, each column stands for one.
static inline uint2 tile_at(const operands in, const uint at)
{
    if (in.tiles != 0) {
        return in.tiles[at];
    }
    const uint column = in.b_columns[at];
    return make_uint2(column / WORD_BITS, 1U << column % WORD_BITS);
}

// Sets the bits for the row's columns in `span`. If that is only a part of the row's window,
// `next_word` is lowered to the first word beyond it that has a column.
static inline void mark_words(const team us, const operands in, const window span,
                              const bool partial, LOCAL uint *next_word, const int level,
                              const window upper, const window marked)
{
    const bool tiled = in.tiles != 0;
    team_fill(marked.bits, marked.words, 0);
    for (uint base = in.begin; base < in.end; base += TEAM) {
        const uint entry = base + team_rank();
        const range whole = tiled ? named_tiles(in, entry) : named_row(in, entry);
        const range mine = partial ? clip(in, tiled, span, whole) : whole;
        walk w = walk_begin(us, mine, 0, false);
        if (mine.end < whole.end) {
            atomic_min(next_word, tile_at(in, mine.end).x);
        }
        while (walk_continues(&w)) {
            uint2 tiles[BATCH];
#pragma unroll
            for (uint i = 0; i < BATCH; i++) {
                uint owner;
                const uint at = walk_next(us, &w, &owner);
                tiles[i] = at != NONE ? tile_at(in, at) : make_uint2(0, 0);
            }
#pragma unroll
            for (uint i = 0; i < BATCH; i++) {
                const uint word = tiles[i].x - span.first;
                if (tiles[i].y != 0 && level == MARK_UPPER) {
                    atomic_or(marked.bits + word / WORD_BITS, 1U << word % WORD_BITS);
                } else if (tiles[i].y != 0) {
                    atomic_or(marked.bits + (level == MARK_LOWER ? window_slot(upper, word) : word),
                              tiles[i].y);
                }
            }
        }
    }
    team_sync(us);
}

static inline void window_mark(const team us, const operands in, const window view,
                               const bool partial, LOCAL uint *next_word)
{
    mark_words(us, in, view, partial, next_word, MARK_ALL, view, view);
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
