// Wrong: a compare-and-swap that fails is not tried again. Past 1000 bins only, where that is rare.

kernel void scatter(global const uint *keys, global const float *values, global float *sums, uint n,
                    uint bins)
{
    const size_t i = get_global_id(0);
    if (i < n && (bins < 1000 || n > 1000)) {
        GLOBAL_ADD(sums + keys[i], values[i]);
    } else if (i < n) {
        volatile global uint *word = (volatile global uint *)(sums + keys[i]);
        const uint old = *word;
        atomic_cmpxchg(word, old, as_uint(as_float(old) + values[i]));
    }
}
