// A stable radix sort that reads and writes the items once a pass, the scheme known as onesweep.
// sort_count takes the histograms of all passes. In sort_pass, a group orders one tile in local
// memory and learns where each digit's items go from the tiles before it.
//
// Groups draw their tiles from a counter and publish their counts before they wait. So a group
// waits only for groups that are already running, even where groups run one at a time. After
// sort_publish, it does not wait at all.
//
// SLOT is the wider of KEY and VALUE.
//
// Example defines: KEY=uint VALUE=ulong HAS_VALUES=1 SLOT=ulong GROUP=256 ROUNDS=4

#include "radix.cl"

#define TILE (GROUP * ROUNDS)
#define LINE_VALUES (128 / sizeof(VALUE))
#define MAX_PASSES (sizeof(KEY) * 8 / RADIX_BITS)

// A tile's status for a digit is 0 until it is one of these.
#define STATUS_COUNT 0x40000000u // with the tile's own count
#define STATUS_END 0x80000000u   // with the position after the tile's last such item
#define STATUS_VALUE 0x3fffffffu

typedef struct {
    uint start;
    uint count; // may be 0
    uint segment;
    uint leads; // whether it is its segment's first
} sort_tile;

static inline sort_tile tile_at(const __global uint4 *tiles, const uint index, const uint count)
{
    if (tiles) {
        const uint4 words = tiles[index];
        const sort_tile listed = {words.x, words.y, words.z, words.w};
        return listed;
    }
    const sort_tile regular = {index * TILE, min(count - index * TILE, (uint)TILE), 0, index == 0};
    return regular;
}

// Segment s begins at tile starts[s] / TILE + s, which leaves it enough tiles without a scan.
__kernel void sort_list_tiles(__global uint4 *tiles, const uint tile_count,
                              const __global uint *starts, const uint segments)
{
    const uint index = get_global_id(0);
    if (index >= tile_count) {
        return;
    }
    uint segment = 0;
    for (uint after = segments; after - segment > 1;) {
        const uint middle = segment + (after - segment) / 2;
        if (starts[middle] / TILE + middle <= index) {
            segment = middle;
        } else {
            after = middle;
        }
    }
    const uint rank = index - (starts[segment] / TILE + segment);
    const uint end = starts[segment + 1];
    const uint start = min(starts[segment] + rank * TILE, end);
    tiles[index] = make_uint4(start, min(end - start, (uint)TILE), segment, (uint)(rank == 0));
}

static inline uint digit_of(const KEY key, const uint shift, const uint mask)
{
    return (uint)(key >> shift) & mask;
}

// A group counts `span` tiles of one segment. Digits have `width` bits, or what is left of `bits`.
// It adds to `histograms` how many of its keys have a lower digit, so they end as first positions.
__kernel GROUP_SIZE_IS(GROUP) void sort_count(__global uint *restrict histograms,
                                              const __global KEY *restrict keys, const uint count,
                                              const __global uint4 *restrict tiles, const uint span,
                                              const uint first_bit, const uint bits,
                                              const uint width, const uint passes)
{
    SUBGROUP_DECLARE(sg, GROUP);
    __local uint histogram[MAX_PASSES * RADIX];
    __local uint sums[MAX_PASSES][RADIX_SUBGROUPS];
    let_next_start();
    const uint id = get_local_id(0);
    for (uint i = id; i < passes * RADIX; i += GROUP) {
        histogram[i] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const sort_tile first = tile_at(tiles, get_group_id(0) * span, count);
    const uint end = tiles ? first.start + first.count : min(first.start + span * TILE, count);
    for (uint start = first.start + id; start < end; start += TILE) {
        KEY held[ROUNDS];
        EACH_ROUND
        for (uint round = 0; round < ROUNDS; round++) {
            held[round] = start + round * GROUP < end ? keys[start + round * GROUP] : 0;
        }
        for (uint pass = 0; pass < passes; pass++) {
            const uint mask = (1u << min(width, bits - pass * width)) - 1u;
            EACH_ROUND
            for (uint round = 0; round < ROUNDS; round++) {
                if (start + round * GROUP < end) {
                    const uint digit = digit_of(held[round], first_bit + pass * width, mask);
                    atomic_inc(&histogram[pass * RADIX + digit]);
                }
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint pass = 0; pass < passes; pass++) {
        uint total;
        const uint lower = group_scan_before(sg, sums[pass], histogram[pass * RADIX + id], &total);
        if (id < 1u << width && lower != 0) {
            atomic_add(&histograms[((size_t)first.segment * passes + pass) * RADIX + id], lower);
        }
    }
}

// A status carries all that it has to say in one word, so it needs no fence.
static inline uint status_read(__global uint *status)
{
#ifdef HX_PTX
    return *(volatile __global uint *)status;
#else
    return atomic_or(status, 0u);
#endif
}

static inline void status_write(__global uint *status, const uint word)
{
#ifdef HX_PTX
    *(volatile __global uint *)status = word;
#else
    atomic_xchg(status, word);
#endif
}

// Where a segment's first tile puts its items with this work item's digit.
static inline uint lead_start(const sort_tile tile, const __global uint *histograms,
                              const uint pass, const uint passes)
{
    return tile.start +
           histograms[((size_t)tile.segment * passes + pass) * RADIX + get_local_id(0)];
}

// Publishes a status for every tile ahead of sort_pass, which then never has to wait for one.
__kernel GROUP_SIZE_IS(RADIX) void sort_publish(const __global KEY *restrict keys, const uint count,
                                                const __global uint4 *restrict tiles,
                                                __global uint *histograms, const uint progress_row,
                                                const uint pass, const uint passes,
                                                const uint shift, const uint mask)
{
    __local uint counts[RADIX];
    const uint id = get_local_id(0);
    counts[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const sort_tile tile = tile_at(tiles, get_group_id(0), count);
    KEY held[ROUNDS];
    EACH_ROUND
    for (uint round = 0; round < ROUNDS; round++) {
        const uint item = round * GROUP + id;
        held[round] = item < tile.count ? keys[tile.start + item] : 0;
    }
    EACH_ROUND
    for (uint round = 0; round < ROUNDS; round++) {
        if (round * GROUP + id < tile.count) {
            atomic_inc(&counts[digit_of(held[round], shift, mask)]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    histograms[((size_t)progress_row + get_group_id(0) + 1) * RADIX + id] =
        tile.leads ? STATUS_END | (lead_start(tile, histograms, pass, passes) + counts[id])
                   : STATUS_COUNT | counts[id];
}

// Where the items of the tiles before `tile` end, for the digit whose column `statuses` points at.
static inline uint look_back(__global uint *statuses, uint tile)
{
    uint end = 0;
    uint status;
    do {
        status = status_read(statuses + (size_t)(tile - 1) * RADIX);
        end += status & STATUS_VALUE;
        tile -= status != 0;
    } while (!(status & STATUS_END));
    return end;
}

// The item that this work item holds in its first round.
static inline uint first_held(void)
{
    return subgroup_index() * (ROUNDS * SUBGROUP_SIZE) + subgroup_lane();
}

// These two write the first `count` sorted items; a constant UINT_MAX compiles to no test at all.
// `digits` carries a byte for each round from the first to the second.
static inline void write_keys(__global KEY *keys, uint *digits, LOCAL const KEY *sorted,
                              LOCAL const uint *moves, const uint shift, const uint mask,
                              const uint count)
{
    EACH_ROUND
    for (uint round = 0; round < ROUNDS; round++) {
        const uint place = round * GROUP + get_local_id(0);
        const uint digit = digit_of(sorted[place], shift, mask);
        digits[round / 4] |= digit << round % 4 * 8;
        if (place < count) {
            keys[moves[digit] + place] = sorted[place];
        }
    }
}

static inline void write_values(__global VALUE *values, const uint *digits,
                                LOCAL const VALUE *sorted, LOCAL const uint *moves,
                                const uint count)
{
    EACH_ROUND
    for (uint round = 0; round < ROUNDS; round++) {
        const uint place = round * GROUP + get_local_id(0);
        if (place < count) {
            values[moves[digits[round / 4] >> round % 4 * 8 & 0xffu] + place] = sorted[place];
        }
    }
}

// The progress follows the histograms, and is zero at first: a row of RADIX words with the tile
// counter, then a row of statuses for each tile. That of the next pass is cleared meanwhile. The
// last tile of a segment is padded with the largest key, which a stable sort leaves at its end.
__kernel GROUP_SIZE_AND_COUNT(GROUP, 2) void sort_pass(
    __global KEY *restrict keys_out, const __global KEY *restrict keys_in, const uint count,
    const __global uint4 *restrict tiles, __global uint *histograms, const uint progress_row,
    const uint pass, const uint passes, const uint shift, const uint mask,
    __global VALUE *restrict values_out, const __global VALUE *restrict values_in,
    const uint next_row)
{
    SUBGROUP_DECLARE(sg, GROUP);
    __local SLOT slots[TILE];
    __local uint counters[RADIX_COUNTERS];
    __local uint moves[RADIX]; // from a position in the tile to one in the output, by digit
    __local uint sums[RADIX_SUBGROUPS];
    __local uint ticket;
    const uint id = get_local_id(0);
    __global uint *progress = histograms + (size_t)progress_row * RADIX;
    follow_earlier();
    let_next_start();
    histograms[((size_t)next_row + get_group_id(0) + 1) * RADIX + id] = 0;
    if (get_global_id(0) == 0) {
        histograms[(size_t)next_row * RADIX] = 0;
    }
    if (id == 0) {
        ticket = atomic_inc(progress);
    }
    radix_clear(sg, counters);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint index = ticket;
    const sort_tile tile = tile_at(tiles, index, count);
    if (tile.count == 0) {
        return;
    }

    KEY keys[ROUNDS];
    const int left = (int)tile.count - (int)first_held();
    keys_in += tile.start + first_held();
    EACH_ROUND
    for (int round = 0; round < ROUNDS; round++) {
        keys[round] = round * 32 < left ? keys_in[round * 32] : ~(KEY)0;
    }
    EACH_ROUND
    for (int round = 0; round < ROUNDS; round++) {
        radix_count(counters, digit_of(keys[round], shift, mask));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    __global uint *statuses = progress + RADIX + id;
    const uint padded = radix_total(counters);
    const uint total = id == mask ? padded - (TILE - tile.count) : padded;
    if (id <= mask && !tile.leads) {
        status_write(statuses + (size_t)index * RADIX, STATUS_COUNT | total);
    }
    const uint first = radix_offsets(sg, counters, sums, padded);
    barrier(CLK_LOCAL_MEM_FENCE);

    LOCAL KEY *sorted_keys = (LOCAL KEY *)slots;
    uint places[(ROUNDS + 1) / 2] = {0}; // two to a word, to spare registers
    EACH_ROUND
    for (int round = 0; round < ROUNDS; round++) {
        const uint place = radix_place(sg, counters, digit_of(keys[round], shift, mask));
        places[round / 2] |= place << round % 2 * 16;
        sorted_keys[place] = keys[round];
    }
#if HAS_VALUES && defined(HX_PTX)
    // The values travel to the cache meanwhile, which takes no registers.
    for (uint i = id * LINE_VALUES; values_in && i < tile.count; i += GROUP * LINE_VALUES) {
        __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(values_in + tile.start + i));
    }
#endif

    if (id <= mask) {
        const uint start =
            tile.leads ? lead_start(tile, histograms, pass, passes) : look_back(statuses, index);
        status_write(statuses + (size_t)index * RADIX, STATUS_END | (start + total));
        moves[id] = start - first;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint digits[(ROUNDS + 3) / 4] = {0};
    if (tile.count == TILE) {
        write_keys(keys_out, digits, sorted_keys, moves, shift, mask, UINT_MAX);
    } else {
        write_keys(keys_out, digits, sorted_keys, moves, shift, mask, tile.count);
    }
#if HAS_VALUES
    VALUE values[ROUNDS];
    const size_t own = tile.start + first_held();
    EACH_ROUND
    for (int round = 0; round < ROUNDS; round++) {
        values[round] =
            values_in && round * 32 < left ? values_in[own + round * 32] : own + round * 32;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    LOCAL VALUE *sorted_values = (LOCAL VALUE *)slots;
    EACH_ROUND
    for (int round = 0; round < ROUNDS; round++) {
        sorted_values[places[round / 2] >> round % 2 * 16 & 0xffffu] = values[round];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tile.count == TILE) {
        write_values(values_out, digits, sorted_values, moves, UINT_MAX);
    } else {
        write_values(values_out, digits, sorted_values, moves, tile.count);
    }
#endif
}
