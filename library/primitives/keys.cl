// Lowers `first` to the first item whose key, plus `shift` modulo 2^32, is not below `limit`.
__kernel void find_bad_key(__global const uint *restrict keys, const uint count, const uint shift,
                           const ulong limit, __global uint *first)
{
    for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) {
        if (keys[i] + shift >= limit) {
            atomic_min(first, (uint)i);
            return;
        }
    }
}
