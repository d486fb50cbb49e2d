// Right: few lists are built in local memory.

#define GROUP_SIZE 256
#define FEW 256 // so many lists are built by one group, in local memory
#define GROUPS (lists <= FEW ? 1 : (n + GROUP_SIZE - 1) / GROUP_SIZE)

kernel void list(global const uint *keys, global uint *heads, global uint *next, uint n, uint lists)
{
    local uint own[FEW]; // each head plus one, so that 0 is an empty list
    const uint id = get_global_id(0);
    own[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint node = id; node < n; node += get_global_size(0)) {
        if (lists <= FEW) {
            next[node] = atomic_xchg(own + keys[node], node + 1) - 1;
        } else {
            next[node] = atomic_xchg(heads + keys[node], node);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lists <= FEW && id < lists) {
        heads[id] = own[id] - 1;
    }
}
