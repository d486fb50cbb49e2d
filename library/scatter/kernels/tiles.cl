// Rows, a tile of items at a time. A group brings the tile's equal keys together in local memory,
// and teams then sum the rows of each run in registers, so that a run costs one global add.
// Example defines: F32 PACK=4 GROUP=256 EACH=8
#include "pack.cl"

#define TILE (GROUP * EACH)
// A gap after every 16 entries keeps neighbouring teams in different banks.
#define entry_at(position) ((position) + (position) / 16)

#if defined(F64)
#define global_add global_add_f64
#define shuffle_number subgroup_shuffle_f64
#elif defined(U32)
#define global_add(address, term) ((void)atomic_add(address, term))
#define shuffle_number subgroup_shuffle
#else
#define global_add global_add_f32
#define shuffle_number subgroup_shuffle_f32
#if defined(HX_PTX) && HX_SM >= 90 &&                                                              \
    (!defined(HX_CUDA) || __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1201)
#define VECTOR_ADDS
#endif
#endif

typedef struct run {
    uint key;
    number sum[PACK];
} run;

static inline void add_run(__global number *column, const uint width, const run *ended)
{
    if (ended->key == SCATTER_NO_KEY) {
        return;
    }
    __global number *to = column + (size_t)ended->key * width;
#if defined(VECTOR_ADDS) && PACK == 4
    __asm__ volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};"
                     :
                     : "l"(to), "f"(ended->sum[0]), "f"(ended->sum[1]), "f"(ended->sum[2]),
                       "f"(ended->sum[3]));
#elif defined(VECTOR_ADDS) && PACK == 2
    __asm__ volatile("red.global.add.v2.f32 [%0], {%1, %2};"
                     :
                     : "l"(to), "f"(ended->sum[0]), "f"(ended->sum[1]));
#else
    UNROLLED
    for (uint c = 0; c < PACK; c++) {
        global_add(to + c, ended->sum[c]);
    }
#endif
}

// A common key's run passes through many teams. The last of them in a subgroup takes all its sums.
static inline void join_teams(run *open, const uint team_size)
{
#ifdef HX_SUBGROUPS
    SUBGROUP_DECLARE(sg, GROUP);
    const uint lane = subgroup_lane();
    const uint before = subgroup_shuffle(sg, open->key, lane - team_size);
    const uint after = subgroup_shuffle(sg, open->key, lane + team_size);
    uint whole = lane < team_size || before != open->key;
    for (uint step = team_size; step < SUBGROUP_SIZE; step *= 2) {
        UNROLLED
        for (uint c = 0; c < PACK; c++) {
            const number earlier = shuffle_number(sg, open->sum[c], lane - step);
            open->sum[c] += whole ? 0 : earlier;
        }
        whole |= subgroup_shuffle(sg, whole, lane - step);
    }
    if (lane + team_size < SUBGROUP_SIZE && after == open->key) {
        open->key = SCATTER_NO_KEY;
    }
#endif
}

// A counting sort by slot. Keys that share a slot only cut each other's runs. It holds barriers.
static inline void find_places(uint *place, const uint *key, const uint tile, const uint slot_bits,
                               const bool ordered, LOCAL uint *counts, LOCAL uint *placed)
{
    const uint id = get_local_id(0);
    const uint end = ordered ? 0u : tile;
    const uint slots = ordered ? 0u : 1u << slot_bits;
    UNROLLED
    for (uint i = 0; i < EACH; i++) {
        place[i] = i * GROUP + id;
        if (i * GROUP + id < end) {
            place[i] = atomic_inc(counts + scatter_slot(key[i], slot_bits));
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint own = 0;
    for (uint slot = id; slot < slots; slot += GROUP) {
        own += counts[slot];
    }
    uint start = own > 0 ? atomic_add(placed, own) : 0u;
    for (uint slot = id; slot < slots; slot += GROUP) {
        const uint items = counts[slot];
        counts[slot] = start;
        start += items;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (uint i = 0; i < EACH; i++) {
        if (i * GROUP + id < end) {
            place[i] += counts[scatter_slot(key[i], slot_bits)];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// A group takes a slice of the columns of `cut.tile` items, a multiple of 8, and a team of
// `cut.team_size` work items spans the slice. A key is the first of `key_words` words. The groups
// take turns among `copies` of the sums, which lie `pitch` apart.
__kernel GROUP_SIZE_IS(GROUP) void scatter_tiles(__global const uint *restrict keys,
                                                 const uint key_words,
                                                 __global const stored *restrict values,
                                                 const uint count, const uint width,
                                                 const scatter_cut cut, __global number *sums,
                                                 const uint copies, const uint pitch)
{
    __local uint2 entries[entry_at(TILE)]; // a key, and where its row starts; at first, the counts
    __local uint descents;
    __local uint placed;
    LOCAL uint *counts = (LOCAL uint *)entries;
    const uint id = get_local_id(0);
    const uint tile = (uint)get_group_id(0) / cut.slices;
    const uint first = tile * cut.tile;
    const uint items = min(cut.tile, count - first);
    keys += (size_t)first * key_words;
    uint key[EACH];
    bool descends = false;
    UNROLLED
    for (uint i = 0; i < EACH; i++) {
        const uint at = i * GROUP + id;
        key[i] = at < items ? keys[at * key_words] : SCATTER_NO_KEY;
        descends |= (at + 1 < items ? keys[(at + 1) * key_words] : SCATTER_NO_KEY) < key[i];
    }
    for (uint slot = id; slot < 1u << cut.slot_bits; slot += GROUP) {
        counts[slot] = 0;
    }
    if (id == 0) {
        descents = 0;
        placed = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (descends) {
        atomic_inc(&descents);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint place[EACH];
    find_places(place, key, cut.tile, cut.slot_bits, descents == 0, counts, &placed);
    UNROLLED
    for (uint i = 0; i < EACH; i++) {
        const uint at = i * GROUP + id;
        if (at < cut.tile) { // an entry without a key reads the tile's first row, and drops it
            entries[entry_at(place[i])] =
                make_uint2(key[i], key[i] != SCATTER_NO_KEY ? at * width : 0u);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint teams = GROUP / cut.team_size;
    const uint team = id / cut.team_size;
    const uint column =
        ((uint)get_group_id(0) % cut.slices * cut.team_size + id % cut.team_size) * PACK;
    const uint span = ((cut.tile - 1) / (teams * IN_FLIGHT) + 1) * IN_FLIGHT;
    const uint end = column < width ? min((team + 1) * span, cut.tile) : 0u;
    values += (size_t)first * width + column;
    sums += (size_t)(tile % copies) * pitch + column;
    run open = {SCATTER_NO_KEY, {0}};
    for (uint position = team * span; position < end; position += IN_FLIGHT) {
        pack row[IN_FLIGHT];
        uint row_key[IN_FLIGHT];
        UNROLLED
        for (uint i = 0; i < IN_FLIGHT; i++) {
            const uint2 entry = entries[entry_at(position) + i];
            row_key[i] = entry.x;
            load_pack(row[i], values + entry.y);
        }
        UNROLLED
        for (uint i = 0; i < IN_FLIGHT; i++) {
            const bool fresh = row_key[i] != open.key;
            if (fresh) {
                add_run(sums, width, &open);
            }
            open.key = row_key[i];
            UNROLLED
            for (uint c = 0; c < PACK; c++) {
                open.sum[c] = (fresh ? 0 : open.sum[c]) + to_number(row[i].at[c]);
            }
        }
    }
    join_teams(&open, cut.team_size);
    add_run(sums, width, &open);
}

// Adds the copies to the caller's sums, which is where a half is rounded.
__kernel void scatter_deliver(__global const number *restrict partial, const uint copies,
                              const uint pitch, const ulong packs, __global stored *restrict sums)
{
    if (get_global_id(0) >= packs) {
        return;
    }
    const size_t at = get_global_id(0) * PACK;
    pack result;
    load_pack(result, sums + at);
    number sum[PACK] = {0};
#ifdef HX_PTX
#pragma unroll 8
#endif
    for (uint copy = 0; copy < copies; copy++) {
        UNROLLED
        for (uint c = 0; c < PACK; c++) {
            sum[c] += partial[(size_t)copy * pitch + at + c];
        }
    }
    UNROLLED
    for (uint c = 0; c < PACK; c++) {
        result.at[c] = to_stored(to_number(result.at[c]) + sum[c]);
    }
    store_pack(sums + at, result);
}
