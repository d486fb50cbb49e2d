// Each group sums into bins of its own in local memory, and then adds those to the result.
//
//     ./harness scatter --kernel examples/kernels/scatter.cl -D GROUP_SIZE=128,256 -D EACH=2,8

#define GROUP_SIZE 256
#define EACH 4 // groups for each compute unit
#define GROUPS min((n + GROUP_SIZE - 1) / GROUP_SIZE, EACH * COMPUTE_UNITS)

// Bins beyond these go straight to global memory.
#define KEPT_BINS (16384 / sizeof(VALUE))
#define LOCAL_BYTES (min(bins, KEPT_BINS) * sizeof(VALUE))

kernel void scatter(global const uint *keys, global const VALUE *values, global VALUE *sums, uint n,
                    uint bins, local VALUE *own)
{
    const uint kept = min(bins, (uint)KEPT_BINS);
    for (uint bin = get_local_id(0); bin < kept; bin += GROUP_SIZE) {
        own[bin] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
        const uint key = keys[i];
        if (key < kept) {
            LOCAL_ADD(own + key, values[i]);
        } else {
            GLOBAL_ADD(sums + key, values[i]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint bin = get_local_id(0); bin < kept; bin += GROUP_SIZE) {
        if (own[bin] != 0) {
            GLOBAL_ADD(sums + bin, own[bin]);
        }
    }
}
