// A tile is up to TILE consecutive products, held by one group in local memory. These functions
// expand a tile with equal work for every work item, and find and add up its runs of equal keys.
#ifndef SPGEMM_ESC_TILE_CL
#define SPGEMM_ESC_TILE_CL

#include "backends/primitives/radix.cl"
#include "library/spgemm/kernels/search.cl"

#define TILE (GROUP * ROUNDS)
#define TILE_WORDS (TILE / SUBGROUP_SIZE)

// What the analysis tells the host; esc_balanced.c has the same struct.
typedef struct {
    uint packs;
    uint packed_products;
    uint long_rows;
    uint widest;
} row_summary;

typedef struct {
    REAL values[TILE];
    uint keys[TILE];
    union {
        uint counters[RADIX_COUNTERS]; // while sorting
        ushort run_starts[TILE + 1];   // afterwards
    } shared;
    uint marks[TILE_WORDS + 1]; // a bit for each slot that begins an entry's products, or a run
    uint marks_before[TILE_WORDS + 1];
    uint row_slots[TILE_ROWS + 1]; // each row's first slot
    uint sums[RADIX_SUBGROUPS];
    ushort order[TILE]; // the slots in ascending order of their keys
} tile_memory;

typedef char tile_memory_fits[sizeof(tile_memory) <= TILE_BYTES ? 1 : -1];

static inline void tile_clear_marks(LOCAL tile_memory *tile)
{
    if (get_local_id(0) <= TILE_WORDS) {
        tile->marks[get_local_id(0)] = 0;
    }
}

// Says that slots `first` to `end` are `scale` times B's entries from `source` on. The note goes in
// the first slot and in every 32nd, so that each slot finds it in its own word of marks.
static inline void tile_note_entry(LOCAL tile_memory *tile, const uint first, const uint end,
                                   const uint source, const REAL scale, const uint row)
{
    for (uint slot = first; slot < end; slot = (slot | 31u) + 1) {
        tile->keys[slot] = source - first;
        tile->values[slot] = scale;
        tile->order[slot] = row;
        atomic_or(&tile->marks[slot / 32], 1u << slot % 32);
    }
}

typedef struct {
    REAL value;
    uint column;
    uint row;
} tile_product;

static inline tile_product tile_expand(LOCAL const tile_memory *tile, const uint slot,
                                       const __global uint *b_columns,
                                       const __global REAL *b_values)
{
    const uint note = slot - clz(tile->marks[slot / 32] << (31u - slot % 32));
    const uint source = tile->keys[note] + slot;
    const tile_product product = {tile->values[note] * b_values[source], b_columns[source],
                                  tile->order[note]};
    return product;
}

static inline uint tile_key(LOCAL const tile_memory *tile, const uint place)
{
    return tile->keys[tile->order[place]];
}

// The number of runs that begin before `place`.
static inline uint tile_runs_before(LOCAL const tile_memory *tile, const uint place)
{
    return tile->marks_before[place / 32] +
           popcount(tile->marks[place / 32] & ((1u << place % 32) - 1u));
}

// Lists the runs among `count` products in `order`, and returns their number.
static inline uint tile_find_runs(const subgroup sg, LOCAL tile_memory *tile, const uint count)
{
    const uint id = get_local_id(0);
    // At least once: PoCL compiles all that follows twice if a loop with barriers may be skipped.
    for (uint base = 0; base < max(count, 1u); base += GROUP) {
        const uint place = base + id;
        const uint word =
            subgroup_ballot(sg, place < count && (place == 0 || tile_key(tile, place) !=
                                                                    tile_key(tile, place - 1)));
        if (subgroup_lane() == 0) {
            tile->marks[place / 32] = word;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint runs;
    const uint marked = id * 32 < count ? popcount(tile->marks[id]) : 0u;
    const uint before = group_scan_before(sg, tile->sums, marked, &runs);
    if (id <= TILE_WORDS) {
        tile->marks_before[id] = before;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint place = id; place <= count; place += GROUP) {
        if (place == count || tile->marks[place / 32] >> place % 32 & 1u) {
            tile->shared.run_starts[tile_runs_before(tile, place)] = place;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return runs;
}

static inline uint tile_run_key(LOCAL const tile_memory *tile, const uint run)
{
    return tile_key(tile, tile->shared.run_starts[run]);
}

static inline REAL tile_run_sum(LOCAL const tile_memory *tile, const uint run)
{
    const uint first = tile->shared.run_starts[run];
    const uint end = tile->shared.run_starts[run + 1];
    REAL sum = tile->values[tile->order[first]];
    for (uint place = first + 1; place < end; place++) {
        sum += tile->values[tile->order[place]];
    }
    return sum;
}

#endif
