// Finds where each list starts among sorted keys: offsets[l] is the number of keys below l.

// A work item for each list. Best when lists are long, or mostly empty.
__kernel void list_offsets_by_search(__global const uint *restrict keys,
                                     __global uint *restrict offsets, const uint count,
                                     const uint lists)
{
    const uint list = (uint)get_global_id(0);
    if (list > lists) {
        return;
    }
    uint low = 0;
    for (uint high = count; low < high;) {
        const uint middle = (low + high) / 2;
        if (keys[middle] < list) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    offsets[list] = low;
}

// A work item for each key, and one after them, starts the lists that the key before it does not.
__kernel void list_offsets_by_step(__global const uint *restrict keys,
                                   __global uint *restrict offsets, const uint count,
                                   const uint lists)
{
    const uint i = (uint)get_global_id(0);
    if (i > count) {
        return;
    }
    const uint last = i < count ? min(keys[i], lists) : lists;
    for (uint list = i > 0 ? keys[i - 1] + 1 : 0; list <= last; list++) {
        offsets[list] = i;
    }
}
