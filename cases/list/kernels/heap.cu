// Lists of nodes from CUDA's device heap, linked by pointers.
// OpenCL has no heap, so this is CUDA C++. NVRTC compiles it after the prelude.

#include "library/list/kernels/links.cl"

struct heap_node {
    heap_node *next;
    uint item;
};

// `nodes` keeps each item's node, for the other two kernels.
__kernel void list_malloc(const uint *keys, ulong *heads, heap_node **nodes, const uint count,
                          uint *failures)
{
    const uint item = (uint)get_global_id(0);
    if (item >= count) {
        return;
    }
    heap_node *node = (heap_node *)malloc(sizeof *node);
    nodes[item] = node;
    if (node == nullptr) {
        atomic_inc(failures);
        return;
    }
    node->item = item;
    node->next = (heap_node *)atom_xchg(heads + keys[item], (ulong)node);
}

__kernel void list_free(heap_node *const *nodes, const uint count)
{
    const uint item = (uint)get_global_id(0);
    if (item < count) {
        free(nodes[item]);
    }
}

static inline uint item_of(const heap_node *node)
{
    return node == nullptr ? END : node->item;
}

// The host cannot read the heap, so it walks a copy that is linked by index.
__kernel void list_export(const heap_node *const *head_pointers, const heap_node *const *nodes,
                          uint *heads, uint *next, const uint count, const uint lists)
{
    const uint id = (uint)get_global_id(0);
    if (id < lists) {
        heads[id] = item_of(head_pointers[id]);
    }
    if (id < count) {
        next[id] = item_of(nodes[id]->next);
    }
}
