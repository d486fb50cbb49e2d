// Pushes each node onto the front of its list, with global atomics.

#include "library/list/kernels/links.cl"

// Takes a node from the pool, stores the item in it, and retries until it is the head.
__kernel void list_cas(__global const uint *restrict keys, __global uint *heads,
                       __global uint *restrict next, const uint count, __global uint *taken,
                       __global uint *restrict items)
{
    const uint item = (uint)get_global_id(0);
    if (item >= count) {
        return;
    }
    const uint node = atomic_inc(taken);
    items[node] = item;
    __global uint *head = heads + keys[item];
    uint seen = load_link(head);
    uint assumed;
    do {
        assumed = seen;
        seen = atomic_cmpxchg(head, assumed, node);
    } while (seen != assumed);
    // Nothing follows the links during the build, so the retries need not store theirs.
    next[node] = assumed;
}

// Item i owns node i, and one exchange cannot fail.
__kernel void list_exchange(__global const uint *restrict keys, __global uint *heads,
                            __global uint *restrict next, const uint count)
{
    const uint node = (uint)get_global_id(0);
    if (node < count) {
        next[node] = atomic_xchg(heads + keys[node], node);
    }
}
