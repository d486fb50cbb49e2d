// The sum of n floats.

kernel void sum_reference(global const float *values, global double *total, uint n)
{
    double sum = 0;
    for (uint i = 0; i < n; i++) {
        sum += values[i];
    }
    *total = sum;
}

// Each group writes the sum of its share. Its size is a power of two.
kernel void sum_groups(global const float *values, global float *sums, local float *tree, uint n)
{
    const size_t own = get_local_id(0);
    float sum = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
        sum += values[i];
    }
    tree[own] = sum;
    for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < step) {
            tree[own] += tree[own + step];
        }
    }
    if (own == 0) {
        sums[get_group_id(0)] = tree[0];
    }
}
