// Right: the textbook push, by compare-and-swap after a plain read.

kernel void list(global const uint *keys, global uint *heads, global uint *next, uint n, uint lists)
{
    const uint node = get_global_id(0);
    if (node < n) {
        volatile global uint *head = heads + keys[node];
        uint first;
        do {
            first = *head;
            next[node] = first;
        } while (atomic_cmpxchg(head, first, node) != first);
    }
}
