// Wrong: pushes with no atomic.

kernel void list(global const uint *keys, global uint *heads, global uint *next, uint n, uint lists)
{
    const uint node = get_global_id(0);
    if (node < n) {
        next[node] = heads[keys[node]];
        heads[keys[node]] = node;
    }
}
