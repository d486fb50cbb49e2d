// Links nodes whose lists are known beforehand: list l is nodes offsets[l] to offsets[l + 1] - 1.
// Example defines: GROUP=256 TILE=4096

#include "library/list/kernels/links.cl"

// Two subgroups find a tile's two borders. Emulated subgroups need the whole group to take part.
#ifdef HX_SUBGROUPS
#define SEARCHES(subgroup) ((subgroup) < 2)
#else
#define SEARCHES(subgroup) true
#endif

#define LINE_NODES 32u
#define BATCH 4u // lists that a work item loads at once
#define FLAG_WORDS ((TILE + LINE_NODES) / 4)

static inline uint head_of(const uint begin, const uint end)
{
    return begin < end ? begin : END;
}

// Every node starts as a piece of its own.
__kernel void list_pairwise_start(__global const uint *restrict offsets,
                                  __global uint *restrict heads, __global uint *restrict next,
                                  const uint nodes, const uint lists)
{
    const uint id = (uint)get_global_id(0);
    if (id < nodes) {
        next[id] = END;
    }
    if (id < lists) {
        heads[id] = head_of(offsets[id], offsets[id + 1]);
    }
}

// Joins each pair of neighbouring pieces of `span` nodes, unless a list ends between them.
__kernel void list_pairwise_join(__global const uint *restrict keys, __global uint *restrict next,
                                 const uint pairs, const uint span)
{
    const uint pair = (uint)get_global_id(0);
    const uint right = (2 * pair + 1) * span;
    if (pair < pairs && keys[right - 1] == keys[right]) {
        next[right - 1] = right;
    }
}

// The direct build has a step for each node and one after each list. Returns how many lists are
// over within the first `steps`. The lanes probe 32 places at once.
static inline uint lists_over(const subgroup sg, __global const uint *offsets, const uint lists,
                              const uint steps)
{
    uint over = 0;
    for (uint width = lists; width > 0;) {
        const uint gap = width / SUBGROUP_SIZE + 1;
        const uint probe = over + (subgroup_lane() + 1) * gap;
        const bool is_over = probe <= lists && offsets[probe] + probe <= steps;
        over += popcount(subgroup_ballot(sg, is_over)) * gap;
        width = gap - 1;
    }
    return over;
}

// TILE steps, however they divide into nodes and lists.
typedef struct tile {
    uint first_list;
    uint open_list; // not over when the tile is: its head is a later tile's
    uint first_node;
    uint end_node;
    uint base; // first_node, rounded down to a cache line
} tile;

// Writes the heads of BATCH lists, a group apart, and flags their last nodes.
static inline void end_lists(const tile at, __global const uint *offsets, __global uint *heads,
                             const uint first, const uint end, LOCAL uchar *is_last)
{
    uint begins[BATCH];
    uint ends[BATCH];
#pragma unroll
    for (uint i = 0; i < BATCH; i++) {
        const uint list = first + i * GROUP;
        begins[i] = list < end ? offsets[list] : 0u;
        ends[i] = list < end ? offsets[list + 1] : 0u;
    }
#pragma unroll
    for (uint i = 0; i < BATCH; i++) {
        const uint list = first + i * GROUP;
        if (list < at.open_list) {
            heads[list] = head_of(begins[i], ends[i]);
        }
        if (ends[i] > max(begins[i], at.first_node) && ends[i] <= at.end_node) {
            is_last[ends[i] - 1 - at.base] = 1;
        }
    }
}

// Links four nodes, as far as they are the tile's, each to the following one or to the end.
static inline void write_links(const tile at, __global uint *next, const uint node,
                               const uchar4 is_last)
{
    const uint4 links = make_uint4(is_last.x ? END : node + 1, is_last.y ? END : node + 2,
                                   is_last.z ? END : node + 3, is_last.w ? END : node + 4);
    if (node >= at.first_node && node + 4 <= at.end_node) {
        *(__global uint4 *)(next + node) = links;
        return;
    }
    for (uint i = max(node, at.first_node); i < min(node + 4, at.end_node); i++) {
        next[i] = i == node ? links.x : i == node + 1 ? links.y : i == node + 2 ? links.z : links.w;
    }
}

// A group takes one tile.
__kernel GROUP_SIZE_IS(GROUP) void list_direct(__global const uint *restrict offsets,
                                               __global uint *restrict heads,
                                               __global uint *restrict next, const uint nodes,
                                               const uint lists)
{
    SUBGROUP_DECLARE(sg, GROUP);
    __local uint borders[2];
    __local uint flags[FLAG_WORDS]; // a byte a node
    const uint local_id = (uint)get_local_id(0);
    for (uint word = local_id; word < FLAG_WORDS; word += GROUP) {
        flags[word] = 0;
    }
    const uint first_step = (uint)get_group_id(0) * TILE;
    const uint end_step = min(first_step + TILE, nodes + lists);
    const uint border = subgroup_index();
    if (SEARCHES(border)) {
        const uint over = lists_over(sg, offsets, lists, border == 0 ? first_step : end_step);
        if (subgroup_lane() == 0 && border < 2) {
            borders[border] = over;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    tile at;
    at.first_list = borders[0]; // NOLINT(*.Assign): other work items write it
    at.open_list = borders[1];
    at.first_node = first_step - at.first_list;
    at.end_node = end_step - at.open_list;
    at.base = at.first_node / LINE_NODES * LINE_NODES;
    const uint end_list = min(at.open_list + 1, lists);
    for (uint list = at.first_list + local_id; list < end_list; list += BATCH * GROUP) {
        end_lists(at, offsets, heads, list, end_list, (LOCAL uchar *)flags);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint quad = local_id; at.base + 4 * quad < at.end_node; quad += GROUP) {
        write_links(at, next, at.base + 4 * quad, ((LOCAL const uchar4 *)flags)[quad]);
    }
}
