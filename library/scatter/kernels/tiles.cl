// The route `tiles`: every row reaches its bin by atomics, a run of equal keys at a time.
// Example defines: F32 PACK=4 GROUP=256 EACH=8
#include "tile.cl"

// The `cut.slices` groups of a tile each take some of its columns, or where its keys seldom repeat,
// some of its rows. The tiles take turns among `copies` of the sums, which lie `pitch` apart.
//
// With `put_off`, scattered keys are added only to the first `window_bins`. Their items are listed
// there for scatter_windows, as a first and a count, after the number of such pairs.
__kernel GROUP_SIZE_AND_COUNT(GROUP, 4) void scatter_tiles(
    __global const uint *restrict keys, const uint key_words, const uint count,
    __global const stored *restrict values, const uint width, const uint dense,
    const scatter_cut cut, const uint copies, const uint pitch, const uint streams,
    const uint window_bins, __global uint *put_off, __global number *sums)
{
    __local uint2 entries[ENTRIES];
    __local survey found;
    let_next_start();
    const uint slice = (uint)get_group_id(0) % cut.slices;
    const uint tile = (uint)get_group_id(0) / cut.slices;
    const uint first = tile * cut.tile;
    const uint items = min(cut.tile, count - first);
    uint key[EACH];
    read_keys(key, keys + (size_t)first * key_words, key_words, items, cut.slot_bits,
              (LOCAL uint *)entries, &found);
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool ordered = found.descents == 0;
    bool has_runs;
    const uint kept =
        list_entries(entries, &found, key, items, width, cut.slot_bits, ordered, dense, &has_runs);

    follow_earlier(); // the kernel before clears the sums
    values += (size_t)first * width;
    sums += (size_t)(tile % copies) * pitch;
    if (has_runs) {
        add_runs(entries, kept, cut.team_size, slice, values, sums, width);
    } else {
        const uint share = (items - 1) / cut.slices + 1;
        const uint begin = slice * share;
        const uint end = min(begin + share, items);
        const bool waits = put_off != 0 && !ordered;
        if (waits && begin < end && get_local_id(0) == 0) {
            const uint pair = atomic_inc(put_off);
            put_off[2 * pair + 1] = first + begin;
            put_off[2 * pair + 2] = end - begin;
        }
        const scatter_window window = {0, waits ? window_bins : SCATTER_NO_KEY};
        add_each(entries, begin, end, values, sums, width, streams, window);
    }
}

// Adds what scatter_tiles put off, one window of bins after another, so that atomics hit the cache.
__kernel GROUP_SIZE_AND_COUNT(GROUP, 4) void scatter_windows(
    __global const uint *restrict keys, const uint key_words,
    __global const stored *restrict values, const uint width, const uint window_bins,
    const uint windows, __global const uint *restrict put_off, __global number *sums)
{
    __local uint2 entries[ENTRIES];
    const uint pairs = put_off[0];
    for (uint job = (uint)get_group_id(0); job < (windows - 1) * pairs;
         job += (uint)get_num_groups(0)) {
        const size_t first = put_off[2 * (job % pairs) + 1];
        const uint items = put_off[2 * (job % pairs) + 2];
        FOR_OWN(i, items)
        {
            const uint at = i * GROUP + (uint)get_local_id(0);
            entries[entry_at(at)].x = at < items ? keys[(first + at) * key_words] : SCATTER_NO_KEY;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const scatter_window window = {(job / pairs + 1) * window_bins, window_bins};
        add_each(entries, 0, items, values + first * width, sums, width, true, window);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// Unlike a fill, it lets scatter_tiles order its keys meanwhile.
__kernel void scatter_zero(__global uint4 *partial, const ulong units)
{
    let_next_start();
    for (ulong at = get_global_id(0); at < units; at += get_global_size(0)) {
        partial[at] = make_uint4(0u, 0u, 0u, 0u);
    }
}

typedef struct __attribute__((aligned(16))) four_numbers {
    number at[4];
} four_numbers;

typedef struct __attribute__((aligned(STORED_BYTES == 2 ? 8 : 16))) four_stored {
    stored at[4];
} four_stored;

// Adds the copies to the caller's sums, four of their `count` to a work item. This is where a half
// is rounded.
__kernel void scatter_deliver(__global const number *partial, const uint copies, const uint pitch,
                              const ulong count, const uint width, __global stored *restrict sums)
{
    const size_t at = 4 * get_global_id(0);
    if (at >= count) {
        return;
    }
#ifdef RAGGED
    const uint row = (uint)get_global_id(0) / (padded(width) / 4);
    const size_t first = at - row * (padded(width) - width);
    const size_t end = (size_t)(row + 1) * width;
    const bool whole = false;
#else
    const size_t first = at;
    const size_t end = count;
    const bool whole = at + 4 <= count;
#endif
    four_stored result = {{0}};
    if (whole) {
        result = *(__global const four_stored *)(sums + first);
    }
    UNROLLED
    for (uint c = 0; c < 4; c++) {
        result.at[c] = !whole && first + c < end ? sums[first + c] : result.at[c];
    }
    follow_earlier();
    number sum[4] = {0};
#ifdef HX_PTX
#pragma unroll 8
#endif
    for (uint copy = 0; copy < copies; copy++) {
        const four_numbers terms =
            *(__global const four_numbers *)(partial + (size_t)copy * pitch + at);
        UNROLLED
        for (uint c = 0; c < 4; c++) {
            sum[c] += terms.at[c];
        }
    }
    UNROLLED
    for (uint c = 0; c < 4; c++) {
        result.at[c] = to_stored(to_number(result.at[c]) + sum[c]);
        if (!whole && first + c < end) {
            sums[first + c] = result.at[c];
        }
    }
    if (whole) {
        *(__global four_stored *)(sums + first) = result;
    }
}
