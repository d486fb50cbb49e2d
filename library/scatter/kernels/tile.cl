// Rows, a tile of items at a time. A group brings the tile's equal keys together in local memory,
// and teams then sum the rows of each run in registers, so that a run costs one global add.
#ifndef SCATTER_TILE_CL
#define SCATTER_TILE_CL

#include "pack.cl"

#define TILE (GROUP * EACH)
// A gap after every 16 entries keeps neighbouring teams in different banks.
#define entry_at(position) ((position) + (position) / 16)

#define ENTRIES (entry_at(TILE) + IN_FLIGHT)
// For the places of a tile that a work item has. A short tile skips the code of the others.
#define FOR_OWN(i, items) UNROLLED for (uint i = 0; i < EACH && i * GROUP < (items); i++)
#define CROWD 8u // keys in one slot, which make a tile worth ordering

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
    __global number *to = column + (size_t)ended->key * padded(width);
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

// What a group finds out about its keys.
typedef struct survey {
    uint descents;
    uint repeats; // keys that equal the next
    uint crowds;  // work items that met a crowded slot
    uint placed;
} survey;

// Turns ranks within slots into places, if `due`. It holds barriers.
static inline void find_places(uint *place, const uint *key, const uint items, const uint slot_bits,
                               const bool due, LOCAL uint *counts, LOCAL uint *placed)
{
    const uint id = get_local_id(0);
    const uint slots = due ? 1u << slot_bits : 0u;
    uint own = 0;
    ROLLED
    for (uint slot = id; slot < slots; slot += GROUP) {
        own += counts[slot];
    }
    uint start = own > 0 ? atomic_add(placed, own) : 0u;
    ROLLED
    for (uint slot = id; slot < slots; slot += GROUP) {
        const uint held = counts[slot];
        counts[slot] = start;
        start += held;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_OWN(i, items)
    {
        place[i] = !due                       ? i * GROUP + id
                   : key[i] == SCATTER_NO_KEY ? TILE
                                              : place[i] + counts[scatter_slot(key[i], slot_bits)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// A team takes a span of the entries, and a work item one pack of their rows in the given slice.
static inline void add_runs(LOCAL const uint2 *entries, const uint items, const uint team_size,
                            const uint slice, __global const stored *restrict values,
                            __global number *sums, const uint width)
{
    const uint teams = GROUP / team_size;
    const uint team = (uint)get_local_id(0) / team_size;
    const uint column = (slice * team_size + (uint)get_local_id(0) % team_size) * PACK;
    values += column;
    sums += column;
    const uint span = (items + teams * IN_FLIGHT - 1) / (teams * IN_FLIGHT) * IN_FLIGHT;
    const uint end = column < width ? min((team + 1) * span, items) : 0u;
    run open = {SCATTER_NO_KEY, {0}};
    for (uint position = team * span; position < end; position += IN_FLIGHT) {
        pack row[IN_FLIGHT];
        uint row_key[IN_FLIGHT];
        UNROLLED
        for (uint i = 0; i < IN_FLIGHT; i++) {
            const uint2 entry = entries[entry_at(position) + i];
            row_key[i] = entry.x;
            read_pack(row + i, values + entry.y, width - column, false);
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
    join_teams(&open, team_size);
    add_run(sums, width, &open);
}

// Adds the rows of the entries from `first` to `end` whose keys are in the window, one by one and
// in the order of memory.
static inline void add_each(LOCAL const uint2 *entries, const uint first, const uint end,
                            __global const stored *restrict values, __global number *sums,
                            const uint width, const bool streams, const scatter_window window)
{
    const uint packs = padded(width) / PACK;
    const uint inverse = 0x80000000u / packs + 1; // exact, since the rows have under 2^19 packs
    const uint total = first < end ? (end - first) * packs : 0u;
    values += first * width;
    for (uint start = get_local_id(0); start < total; start += IN_FLIGHT * GROUP) {
        pack terms[IN_FLIGHT];
        uint key[IN_FLIGHT];
        UNROLLED
        for (uint i = 0; i < IN_FLIGHT; i++) {
            const uint at = start + i * GROUP;
            const uint row = mul_hi(2 * at, inverse);
            key[i] = at < total ? entries[entry_at(first + row)].x : SCATTER_NO_KEY;
            key[i] = key[i] - window.first < window.bins ? key[i] : SCATTER_NO_KEY;
            if (key[i] != SCATTER_NO_KEY) {
                const uint place = at * PACK - row * (padded(width) - width);
                read_pack(terms + i, values + place, (row + 1) * width - place, streams);
            }
        }
        UNROLLED
        for (uint i = 0; i < IN_FLIGHT; i++) {
            const uint at = start + i * GROUP;
            run one;
            one.key = key[i];
            UNROLLED
            for (uint c = 0; c < PACK; c++) {
                one.sum[c] = key[i] != SCATTER_NO_KEY ? to_number(terms[i].at[c]) : 0;
            }
            add_run(sums + (at - mul_hi(2 * at, inverse) * packs) * PACK, width, &one);
        }
    }
}

// Reads a tile's keys, each the first of `key_words` words, and surveys their order. It holds a
// barrier, and its findings need another.
static inline void read_keys(uint *key, __global const uint *restrict keys, const uint key_words,
                             const uint items, const uint slot_bits, LOCAL uint *counts,
                             LOCAL survey *found)
{
    const uint id = get_local_id(0);
    uint next[EACH];
    FOR_OWN(i, items)
    {
        const uint at = i * GROUP + id;
        key[i] = at < items ? keys[at * key_words] : SCATTER_NO_KEY;
        next[i] = at + 1 < items ? keys[(at + 1) * key_words] : SCATTER_NO_KEY;
    }
    ROLLED
    for (uint slot = id; slot < 1u << slot_bits; slot += GROUP) {
        counts[slot] = 0;
    }
    if (id == 0) {
        const survey nothing = {0, 0, 0, 0};
        *found = nothing;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint descents = 0;
    uint repeats = 0;
    FOR_OWN(i, items)
    {
        descents += next[i] < key[i] ? 1u : 0u;
        repeats += next[i] == key[i] && next[i] != SCATTER_NO_KEY ? 1u : 0u;
    }
    atomic_add(&found->descents, descents);
    atomic_add(&found->repeats, repeats);
}

// Fills `entries` with each item's key and where its row starts. Where that pays, or if `crowded`,
// equal keys come together by a counting sort, and padding is dropped. Keys that share a slot only
// cut each other's runs. It returns the number of entries, and holds barriers.
static inline uint list_entries(LOCAL uint2 *entries, LOCAL survey *found, const uint *key,
                                const uint items, const uint width, const uint slot_bits,
                                const bool ordered, bool crowded, bool *has_runs)
{
    const uint id = get_local_id(0);
    LOCAL uint *counts = (LOCAL uint *)entries;
    uint place[EACH];
    FOR_OWN(i, items)
    {
        place[i] = !ordered && key[i] != SCATTER_NO_KEY
                       ? atomic_inc(counts + scatter_slot(key[i], slot_bits))
                       : 0u;
        crowded = crowded || place[i] >= CROWD;
    }
    if (crowded) {
        atomic_inc(&found->crowds);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    *has_runs = ordered ? found->repeats > items / 4 : found->crowds > 0;
    const bool sorts = *has_runs && !ordered;
    find_places(place, key, items, slot_bits, sorts, counts, &found->placed);
    const uint kept = sorts ? found->placed : items;
    FOR_OWN(i, items)
    {
        if (place[i] < kept) { // an entry without a key reads the tile's first row, and drops it
            entries[entry_at(place[i])] =
                make_uint2(key[i], key[i] != SCATTER_NO_KEY ? (i * GROUP + id) * width : 0u);
        }
    }
    if (id < IN_FLIGHT) {
        entries[entry_at(kept + id)] = make_uint2(SCATTER_NO_KEY, 0u);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return kept;
}

#endif
