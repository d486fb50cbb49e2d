// Lowers `first` to the first of `count` items, each `stride` floats, of whose first `used` floats
// one is not a number or has a magnitude over `limit`.
__kernel void find_bad_floats(__global const float *restrict items, const uint count,
                              const uint stride, const uint used, const float limit,
                              __global uint *first)
{
    for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) {
        for (uint k = 0; k < used; k++) {
            if (!(fabs(items[i * stride + k]) <= limit)) {
                atomic_min(first, (uint)i);
                return;
            }
        }
    }
}
