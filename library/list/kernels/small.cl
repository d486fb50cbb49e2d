// For so few nodes that only latency counts: a work item for each, and nothing to clear.
//
// Each run bids for its list's slot, the others of the winner's
// list are chained before it, and whatever then ends a chain makes one global exchange.
// Example defines: GROUP=64

#include "links.cl"
#include "runs.cl"

#define SLOTS (4 * GROUP)

// Any bid may win.
static inline void bid(LOCAL uint *slot, const uint id)
{
#ifdef HX_PTX
    *(volatile LOCAL uint *)slot = id;
#else
    atomic_xchg(slot, id);
#endif
}

// A group has whole subgroups, and up to GROUP work items.
__kernel void list_small(__global const uint *restrict keys, __global uint *heads,
                         __global uint *restrict next, const uint count)
{
    SUBGROUP_DECLARE(sg, GROUP);
    __local uint winners[SLOTS];
    __local uint lists[GROUP];
    __local uint fronts[GROUP]; // of the chain that a work item's node ends
    const uint id = (uint)get_local_id(0);
    const uint node = (uint)get_global_id(0);
    const uint list = node < count ? keys[node] : END;
    const uint slot = (list ^ list / SLOTS) % SLOTS;

    const run own = run_of(sg, list, node);
    const bool ends_run = own.ends_here && node < count;
    if (ends_run) {
        lists[id] = list;
        fronts[id] = own.front;
        bid(winners + slot, id);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint winner = ends_run ? winners[slot] : id;
    const bool joins = winner != id && lists[winner] == list;
    uint link = joins ? atomic_xchg(fronts + winner, own.front) : node + 1;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (ends_run && !joins) {
        link = atomic_xchg(heads + list, fronts[id]);
    }
    if (node < count) {
        next[node] = link;
    }
}

// For so few nodes and so many lists that the barriers would cost more than they can save.
__kernel void list_tiny(__global const uint *restrict keys, __global uint *heads,
                        __global uint *restrict next, const uint count)
{
    SUBGROUP_DECLARE(sg, GROUP);
    const uint node = (uint)get_global_id(0);
    const uint list = node < count ? keys[node] : END;
    const run own = run_of(sg, list, node);
    if (node < count) {
        next[node] = own.ends_here ? atomic_xchg(heads + list, own.front) : node + 1;
    }
}
