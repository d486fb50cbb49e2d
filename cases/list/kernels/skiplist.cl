// A skip list for each list, ordered by value: lock-free insertion, and search.
//
// A node is its link (x) and its value (y). Level k has a node for every 4^k-th item, numbered
// item / 4^k; the values are random, so the heights are too. The levels follow one another in
// `nodes`, bottom first, and in `heads`.

#include "library/list/kernels/links.cl"

#define LEVEL_BITS 2u

typedef struct skip_lists {
    __global uint *heads;
    __global uint2 *top; // the nodes of the highest level
    uint count;          // of items
    uint lists;
    uint levels;
} skip_lists;

// Where a value belongs on one level.
typedef struct gap {
    __global uint2 *nodes; // of the level
    __global uint *link;   // the last one before the value
    uint after;            // where it led
} gap;

static inline uint level_size(const uint count, const uint level)
{
    return ((count - 1) >> (LEVEL_BITS * level)) + 1;
}

static inline bool is_on_level(const uint item, const uint level)
{
    return (item & ((1u << (LEVEL_BITS * level)) - 1)) == 0;
}

static inline skip_lists open_lists(__global uint *heads, __global uint2 *nodes, const uint count,
                                    const uint lists, const uint levels)
{
    skip_lists all;
    all.heads = heads;
    all.top = nodes;
    all.count = count;
    all.lists = lists;
    all.levels = levels;
    for (uint level = 0; level + 1 < levels; level++) {
        all.top += level_size(count, level);
    }
    return all;
}

static inline uint2 load_node(__global uint2 *node, const bool changing)
{
    if (!changing) {
        return *node;
    }
#ifdef HX_PTX
    const ulong both = *(volatile __global ulong *)node;
    return make_uint2((uint)both, (uint)(both >> 32));
#else
    device_fence(); // pairs with the one before the swap that led here
    return make_uint2(load_link((__global uint *)node), ((__global const uint *)node)[1]);
#endif
}

// Searches from the top level down to `bottom`. `changing` says whether insertions are under way.
static inline gap find_gap(const skip_lists all, const uint list, const uint value,
                           const uint bottom, const bool changing)
{
    gap at;
    at.nodes = all.top;
    uint before = END;
    for (uint level = all.levels - 1;; level--) {
        at.link = before == END ? all.heads + (size_t)level * all.lists + list
                                : (__global uint *)(at.nodes + before);
        at.after = changing ? load_link(at.link) : *at.link;
        while (at.after != END) {
            const uint2 node = load_node(at.nodes + at.after, changing);
            if (node.y >= value) {
                break;
            }
            before = at.after;
            at.link = (__global uint *)(at.nodes + before);
            at.after = node.x;
        }
        if (level == bottom) {
            return at;
        }
        at.nodes -= level_size(all.count, level - 1);
        before = before == END ? END : before << LEVEL_BITS;
    }
}

// Copies each value into its nodes, so that insertion changes nothing but links.
__kernel void list_skip_start(__global const uint *restrict values, __global uint2 *restrict nodes,
                              const uint count, const uint levels)
{
    const uint item = (uint)get_global_id(0);
    for (uint level = 0; item < count && level < levels && is_on_level(item, level); level++) {
        nodes[item >> (LEVEL_BITS * level)] = make_uint2(END, values[item]);
        nodes += level_size(count, level);
    }
}

// Inserts the items that are on level `from` but not on level `below`, if there is such a level.
// Links from the bottom up, so a search that finds a node can always descend through it. A swap
// fails only because another one succeeded: no work item waits for another.
__kernel void list_skip_insert(__global const uint *restrict keys,
                               __global const uint *restrict values, __global uint *heads,
                               __global uint2 *nodes, const uint count, const uint lists,
                               const uint levels, const uint from, const uint below)
{
    const uint id = (uint)get_global_id(0);
    const uint item = id << (LEVEL_BITS * from);
    if (id >= level_size(count, from) || (below < levels && is_on_level(item, below))) {
        return;
    }
    const skip_lists all = open_lists(heads, nodes, count, lists, levels);
    for (uint level = 0; level < levels && is_on_level(item, level);) {
        const uint node = item >> (LEVEL_BITS * level);
        const gap at = find_gap(all, keys[item], values[item], level, true);
        atomic_xchg((__global uint *)(at.nodes + node), at.after);
        device_fence();
        if (atomic_cmpxchg(at.link, at.after, node) == at.after) {
            level++;
        }
    }
}

// A query is a list (x) and a value (y); the answer is the item, or END. With one level this is the
// search of a plain ordered list.
__kernel void list_skip_search(__global const uint2 *restrict queries,
                               __global uint *restrict found, const uint query_count,
                               __global uint *heads, __global uint2 *nodes, const uint count,
                               const uint lists, const uint levels)
{
    const uint id = (uint)get_global_id(0);
    if (id >= query_count) {
        return;
    }
    const uint2 query = queries[id];
    const skip_lists all = open_lists(heads, nodes, count, lists, levels);
    const uint item = find_gap(all, query.x, query.y, 0, false).after;
    found[id] = item != END && nodes[item].y == query.y ? item : END;
}

// Turns the ranked bottom level into a sorted array for each list.
__kernel void list_to_array(__global const uint *restrict keys,
                            __global const uint2 *restrict nodes,
                            __global const uint2 *restrict ranks,
                            __global const uint *restrict offsets, __global uint *restrict values,
                            __global uint *restrict items, const uint count)
{
    const uint item = (uint)get_global_id(0);
    if (item < count) {
        const uint place = offsets[keys[item] + 1] - 1 - ranks[item].y;
        values[place] = nodes[item].y;
        items[place] = item;
    }
}

__kernel void list_array_search(__global const uint2 *restrict queries,
                                __global uint *restrict found, const uint query_count,
                                __global const uint *restrict offsets,
                                __global const uint *restrict values,
                                __global const uint *restrict items)
{
    const uint id = (uint)get_global_id(0);
    if (id >= query_count) {
        return;
    }
    const uint2 query = queries[id];
    const uint end = offsets[query.x + 1];
    uint low = offsets[query.x];
    for (uint high = end; low < high;) {
        const uint middle = (low + high) / 2;
        if (values[middle] < query.y) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    found[id] = low < end && values[low] == query.y ? items[low] : END;
}
