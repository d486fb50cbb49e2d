// The textbook float add: a plain read, and a compare-and-swap that tries again. For floats alone.

kernel void scatter(global const uint *keys, global const float *values, global float *sums, uint n,
                    uint bins)
{
    const size_t i = get_global_id(0);
    if (i < n) {
        volatile global uint *word = (volatile global uint *)(sums + keys[i]);
        uint old;
        do {
            old = *word;
        } while (atomic_cmpxchg(word, old, as_uint(as_float(old) + values[i])) != old);
    }
}
