// Each work item pushes a few nodes, and splices a run with one key in by a single exchange.
//
//     ./harness list --kernel examples/kernels/list.cl -D EACH=1,4,16

#define GROUP_SIZE 256
#define EACH 4 // nodes for each work item
#define GROUPS ((n + EACH * GROUP_SIZE - 1) / (EACH * GROUP_SIZE))

kernel void list(global const uint *keys, global uint *heads, global uint *next, uint n, uint lists)
{
    const uint stride = get_global_size(0);
    uint last = get_global_id(0); // of the run that is being chained
    for (uint node = last; node < n; node += stride) {
        const uint after = node + stride;
        if (after < n && keys[after] == keys[node]) {
            next[after] = node;
        } else {
            next[last] = atomic_xchg(heads + keys[node], node);
            last = after;
        }
    }
}
