// Lowers `first` to the first item whose key is not below `limit`.
__kernel void find_bad_key(__global const uint *restrict keys, const uint count, const ulong limit,
                           __global uint *first)
{
    for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) {
        if (keys[i] >= limit) {
            atomic_min(first, (uint)i);
            return;
        }
    }
}
