// For many lists and keys in no order, where nearly every node would need a global exchange.
//
// list_split orders each tile of nodes by bucket, a share of the lists that fits local memory.
// list_chain gives each bucket to one group, which replaces its entries by their links.
// list_unsplit puts the links back in the order of the nodes.
//
// An entry has the list's slot in its bucket above the node's place in its tile, 16 bits each. A
// bucket's stretch of a tile is padded to whole quads with END. For each tile, `stretches` has each
// bucket's first quad above its end, 16 bits each, and then the quads in use.
// Example defines: GROUP=64 DECLARED_BYTES=0

#include "layout.h"
#include "memory.cl"

#define EACH (4 * LIST_QUADS_EACH)
#define TILE (GROUP * EACH)
#define MOST_TILE_BYTES (4 * (TILE + 3 * GROUP))

static inline uint line_in_bucket(const list_layout layout, const uint list)
{
    return mul_hi(list / LIST_LINE, layout.reciprocal);
}

static inline uint bucket_of(const list_layout layout, const uint list)
{
    return list / LIST_LINE - line_in_bucket(layout, list) * layout.buckets;
}

// A work item's node `i` of EACH, within the tile.
static inline uint place_in_tile(const uint i)
{
    return 4 * (i / 4 * GROUP + (uint)get_local_id(0)) + i % 4;
}

// END past the last node.
static inline void load_tile(__global const uint *keys, const uint nodes, const uint tile,
                             uint lists[EACH])
{
    UNROLLED
    for (uint i = 0; i < EACH; i += 4) {
        const uint node = tile * TILE + place_in_tile(i);
        uint4 quad = make_uint4(END, END, END, END);
        if (node + 3 < nodes) {
            quad = load_streaming((__global const uint4 *)(keys + node));
        } else if (node < nodes) {
            quad = make_uint4(keys[node], node + 1 < nodes ? keys[node + 1] : END,
                              node + 2 < nodes ? keys[node + 2] : END, END);
        }
        lists[i] = quad.x;
        lists[i + 1] = quad.y;
        lists[i + 2] = quad.z;
        lists[i + 3] = quad.w;
    }
}

// Keys in order or hot keys are faster without the partition, and a crowded bucket would keep one
// group busy alone. Every group takes the same sample, so all agree. `objections` counts crowded
// buckets above near neighbours, 16 bits each.
static inline uint judge_keys(__global const uint *keys, const list_layout layout,
                              LOCAL uint *counts, LOCAL uint *objections)
{
    const uint id = (uint)get_local_id(0);
    const uint spacing = layout.nodes / 4 / (GROUP / 8);
    const uint4 quad = ((__global const uint4 *)keys)[id / 8 * spacing + id % 8];
    counts[id] = 0;
    if (id == 0) {
        *objections = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (quad.y - quad.x + NEARBY_LISTS < 2 * NEARBY_LISTS) {
        if (id % 8 == 0) {
            atomic_add(objections, 8u);
        }
    } else if (atomic_inc(counts + bucket_of(layout, quad.x)) == 3 * GROUP / layout.buckets + 8) {
        atomic_add(objections, 1u << 16);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    counts[id] = 0;
    const uint found = *objections;
    return (found & 0xffffu) >= GROUP / 2 ? LIST_ORDERED : found >> 16 ? LIST_SKEWED : LIST_SPREAD;
}

// Gives the work item's bucket a stretch of the tile, in any order, and pads it.
static inline uint reserve_stretch(LOCAL uint *stage, LOCAL uint *used, const uint entries)
{
    const uint quads = (entries + 3) / 4;
    const uint first = atomic_add(used, quads);
    for (uint at = 4 * first + entries; at < 4 * (first + quads); at++) {
        stage[at] = END;
    }
    return first << 16 | (first + quads);
}

// `places` gets where in its tile each node's entry is, in 16 bits.
__kernel GROUP_SIZE_IS(GROUP) void list_split(__global const uint *restrict keys,
                                              const list_layout layout,
                                              __global uint *restrict verdict,
                                              __global uint4 *restrict entries,
                                              __global uint2 *restrict places,
                                              __global uint *restrict stretches, WORDS_PARAMETER)
{
    WORDS_DECLARE(stage, MOST_TILE_BYTES);
    __local uint counts[GROUP];
    __local uint starts[GROUP];
    __local uint objections;
    __local uint used;
    let_next_start();
    const uint id = (uint)get_local_id(0);
    const uint found = judge_keys(keys, layout, counts, &objections);
    const bool spread = found == LIST_SPREAD;
    if (get_global_id(0) == 0) {
        *verdict = found;
    }
    const uint tiles = spread ? (layout.nodes + TILE - 1) / TILE : 0;
    uint ahead[EACH];
    load_tile(keys, spread ? layout.nodes : 0, (uint)get_group_id(0), ahead);

    for (uint tile = (uint)get_group_id(0); tile < tiles; tile += (uint)get_num_groups(0)) {
        uint lists[EACH];
        UNROLLED
        for (uint i = 0; i < EACH; i++) {
            lists[i] = ahead[i];
        }
        load_tile(keys, layout.nodes, tile + (uint)get_num_groups(0), ahead);
        barrier(CLK_LOCAL_MEM_FENCE);

        uint ranks[EACH / 2] = {0}; // two to a word, as in `places`
        UNROLLED
        for (uint i = 0; i < EACH; i++) {
            if (lists[i] != END) {
                ranks[i / 2] |= atomic_inc(counts + bucket_of(layout, lists[i])) << (i % 2 * 16);
            }
        }
        if (id == 0) {
            used = 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        __global uint *own_stretches = stretches + (size_t)tile * (layout.buckets + 1);
        if (id < layout.buckets) {
            const uint stretch = reserve_stretch(stage, &used, counts[id]);
            own_stretches[id] = stretch;
            starts[id] = 4 * (stretch >> 16);
            counts[id] = 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        UNROLLED
        for (uint i = 0; i < EACH; i++) {
            if (lists[i] != END) {
                const uint slot =
                    line_in_bucket(layout, lists[i]) * LIST_LINE + lists[i] % LIST_LINE;
                ranks[i / 2] += starts[bucket_of(layout, lists[i])] << (i % 2 * 16);
                stage[ranks[i / 2] >> (i % 2 * 16) & 0xffffu] = slot << 16 | place_in_tile(i);
            }
            if (i % 4 == 3) {
                places[(tile * TILE + place_in_tile(i)) / 4] =
                    make_uint2(ranks[i / 2 - 1], ranks[i / 2]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint quads = used;
        for (uint quad = id; quad < quads; quad += GROUP) {
            entries[(size_t)tile * layout.tile_quads + quad] = ((LOCAL uint4 *)stage)[quad];
        }
        if (id == 0) {
            own_stretches[layout.buckets] = quads;
        }
    }
}

static inline uint link_entry(LOCAL uint *fronts, const uint tile, const uint entry)
{
    return entry == END ? END
                        : atomic_xchg(fronts + (entry >> 16), tile * TILE + (entry & 0xffffu));
}

static inline uint4 link_quad(LOCAL uint *fronts, const uint tile, const uint4 quad)
{
    return make_uint4(link_entry(fronts, tile, quad.x), link_entry(fronts, tile, quad.y),
                      link_entry(fronts, tile, quad.z), link_entry(fronts, tile, quad.w));
}

// A group for each bucket, and in it `team` work items for each stretch.
__kernel GROUP_SIZE_IS(GROUP) void list_chain(
    __global uint *restrict heads, const uint lists, const list_layout layout,
    __global const uint *verdict, __global uint4 *restrict entries, __global const uint *stretches,
    const uint bucket_lists, const uint team, WORDS_PARAMETER)
{
    WORDS_DECLARE(fronts, DECLARED_BYTES);
    let_next_start();
    follow_earlier();
    const uint tiles = *verdict == LIST_SPREAD ? (layout.nodes + TILE - 1) / TILE : 0;
    const uint slots = *verdict == LIST_SPREAD ? bucket_lists : 0;
    const uint id = (uint)get_local_id(0);
    const uint bucket = (uint)get_group_id(0);
    for (uint slot = id; slot < slots; slot += GROUP) {
        fronts[slot] = END;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint teams = GROUP / team;
    const size_t row = layout.buckets + 1;
    uint ahead = id / team < tiles ? stretches[id / team * row + bucket] : 0;
    for (uint tile = id / team; tile < tiles; tile += teams) {
        const uint stretch = ahead;
        if (tile + teams < tiles) {
            ahead = stretches[(tile + teams) * row + bucket];
        }
        __global uint4 *own = entries + (size_t)tile * layout.tile_quads;
        const uint end = stretch & 0xffffu;
        for (uint quad = (stretch >> 16) + (id & (team - 1)); quad < end; quad += 2 * team) {
            const bool two = quad + team < end;
            const uint4 first = own[quad];
            const uint4 second = two ? own[quad + team] : make_uint4(END, END, END, END);
            own[quad] = link_quad(fronts, tile, first);
            if (two) {
                own[quad + team] = link_quad(fronts, tile, second);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint slot = id; slot < slots; slot += GROUP) {
        const uint list =
            (slot / LIST_LINE * layout.buckets + bucket) * LIST_LINE + slot % LIST_LINE;
        if (list < lists) {
            heads[list] = fronts[slot];
        }
    }
}

__kernel GROUP_SIZE_IS(GROUP) void list_unsplit(__global uint *restrict next,
                                                const list_layout layout,
                                                __global const uint *verdict,
                                                __global const uint4 *links,
                                                __global const uint2 *places,
                                                __global const uint *stretches, WORDS_PARAMETER)
{
    WORDS_DECLARE(stage, MOST_TILE_BYTES);
    let_next_start();
    follow_earlier();
    const uint id = (uint)get_local_id(0);
    const uint tiles = *verdict == LIST_SPREAD ? (layout.nodes + TILE - 1) / TILE : 0;
    for (uint tile = (uint)get_group_id(0); tile < tiles; tile += (uint)get_num_groups(0)) {
        const uint quads = stretches[(size_t)tile * (layout.buckets + 1) + layout.buckets];
        uint2 at[LIST_QUADS_EACH];
        UNROLLED
        for (uint i = 0; i < LIST_QUADS_EACH; i++) {
            at[i] = places[(tile * TILE + place_in_tile(4 * i)) / 4];
        }
        uint4 loaded[LIST_QUADS_EACH + 1];
        UNROLLED
        for (uint i = 0; i <= LIST_QUADS_EACH; i++) {
            const uint quad = i * GROUP + id;
            loaded[i] = quad < quads ? links[(size_t)tile * layout.tile_quads + quad]
                                     : make_uint4(END, END, END, END);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED
        for (uint i = 0; i <= LIST_QUADS_EACH; i++) {
            if (i * GROUP + id < quads) {
                ((LOCAL uint4 *)stage)[i * GROUP + id] = loaded[i];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED
        for (uint i = 0; i < LIST_QUADS_EACH; i++) {
            const uint node = tile * TILE + place_in_tile(4 * i);
            const uint4 own = make_uint4(stage[at[i].x & 0xffffu], stage[at[i].x >> 16],
                                         stage[at[i].y & 0xffffu], stage[at[i].y >> 16]);
            if (node + 3 < layout.nodes) {
                store_streaming((__global uint4 *)(next + node), own);
                continue;
            }
            for (uint k = 0; node + k < layout.nodes; k++) {
                next[node + k] = k == 0 ? own.x : k == 1 ? own.y : own.z;
            }
        }
    }
}
