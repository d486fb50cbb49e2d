// Traversal and ranking. A node is its link (x) and its value (y).

#include "library/list/kernels/links.cl"

static inline uint place_of(__global const uint *places, const uint node)
{
    return places && node != END ? places[node] : node;
}

// Copies lists, moving node i to places[i], or nowhere if that is null, and giving it the value i.
// `values` gets the same values as an array.
__kernel void list_lay_out(__global const uint *restrict from_heads,
                           __global const uint *restrict from_next,
                           __global const uint *restrict places, __global uint *restrict heads,
                           __global uint2 *restrict nodes, __global uint *restrict values,
                           const uint count, const uint lists)
{
    const uint id = (uint)get_global_id(0);
    if (id < lists) {
        heads[id] = place_of(places, from_heads[id]);
    }
    if (id < count) {
        nodes[place_of(places, id)] = make_uint2(place_of(places, from_next[id]), id);
        values[id] = id;
    }
}

// A work item sums the values of one list, up to `limit` of them.
__kernel void list_walk(__global const uint *restrict heads, __global const uint2 *restrict nodes,
                        __global uint *restrict sums, const uint lists, const uint limit)
{
    const uint list = (uint)get_global_id(0);
    if (list >= lists) {
        return;
    }
    uint sum = 0;
    uint link = heads[list];
    for (uint step = 0; step < limit && link != END; step++) {
        const uint2 node = nodes[link];
        sum += node.y;
        link = node.x;
    }
    sums[list] = sum;
}

// The same without links.
__kernel void list_walk_array(__global const uint *restrict offsets,
                              __global const uint *restrict values, __global uint *restrict sums,
                              const uint lists, const uint limit)
{
    const uint list = (uint)get_global_id(0);
    if (list >= lists) {
        return;
    }
    uint sum = 0;
    const uint end = min(offsets[list + 1], offsets[list] + limit);
    for (uint i = offsets[list]; i < end; i++) {
        sum += values[i];
    }
    sums[list] = sum;
}

// A link (x) and the nodes that it passes (y). Before the first round `from` holds plain nodes.
static inline uint2 load_jump(__global const uint2 *from, const uint node, const uint round)
{
    const uint2 jump = from[node];
    return round == 0 ? make_uint2(jump.x, jump.x == END ? 0u : 1u) : jump;
}

// One round of pointer jumping: each link moves on to where its target's link leads.
__kernel void list_jump(__global const uint2 *restrict from, __global uint2 *restrict to,
                        const uint count, const uint round)
{
    const uint node = (uint)get_global_id(0);
    if (node >= count) {
        return;
    }
    uint2 jump = load_jump(from, node, round);
    if (jump.x != END) {
        const uint2 further = load_jump(from, jump.x, round);
        jump = make_uint2(further.x, jump.y + further.y);
    }
    to[node] = jump;
}
