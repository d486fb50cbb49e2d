// A checksum of a buffer, which shows whether a run changed its input.

static inline uint scramble(uint x)
{
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

// A work item takes `stretch` neighbouring words at a time. `sum` starts as 0.
__kernel void checksum(__global const uint *words, const ulong count, const uint stretch,
                       __global uint *sum)
{
    uint own = 0;
    for (ulong first = (ulong)get_global_id(0) * stretch; first < count;
         first += (ulong)get_global_size(0) * stretch) {
        for (ulong i = first; i < first + stretch && i < count; i++) {
            own += scramble(words[i] + (uint)i * 0x9e3779b9U);
        }
    }
    atomic_add(sum, own);
}
