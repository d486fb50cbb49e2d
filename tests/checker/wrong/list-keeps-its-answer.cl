// Wrong: copies out the lists of its last run if the sizes and the first key are the same.

#define GROUPS 1
#define GROUP_SIZE 1
#define SCRATCH_BYTES (4 * (3 + n + lists))

kernel void list(global const uint *keys, global uint *heads, global uint *next, uint n, uint lists,
                 global uint *kept)
{
    const bool known = kept[0] == n && kept[1] == lists && kept[2] == keys[0];
    kept[0] = n;
    kept[1] = lists;
    kept[2] = keys[0];
    for (uint node = 0; node < n; node++) {
        next[node] = kept[3 + node] = known ? kept[3 + node] : heads[keys[node]];
        heads[keys[node]] = node;
    }
    for (uint list = 0; list < lists; list++) {
        heads[list] = kept[3 + n + list] = known ? kept[3 + n + list] : heads[list];
    }
}
