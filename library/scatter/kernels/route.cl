// One group samples the keys, finds the hot ones, and chooses a route.
// Example defines: F32 GROUP=256
#include "items.cl"

#define SAMPLES 2048u
#define SAMPLES_EACH (SAMPLES / GROUP)
// A key is common if its slot has this many samples, which chance alone almost never gives.
#define COMMON 9u
// More sampled runs of common keys than this, and their adds would queue in global memory.
#define FEW_RUNS 1u

typedef struct findings {
    uint near;        // samples whose next key is within reach
    uint equal;       // samples whose next key is the same
    uint common_runs; // samples that end a run of a common key
    uint commons;
    uint common[SAMPLES / COMMON];
} findings;

static inline uint slot_of(const uint key)
{
    return mul_hi(scatter_hash(key), SCATTER_SAMPLE_SLOTS);
}

// One item from each of SAMPLES equal stretches, placed so as to miss any period in the keys.
static inline uint sample_position(const uint sample, const uint count)
{
    const ulong fraction = (ulong)sample << 32 | scatter_hash(sample);
    return mul_hi((uint)(fraction / SAMPLES), count);
}

// How many of the common keys come before number `index`, the commonest first.
static inline uint rank_of(LOCAL const findings *found, LOCAL const uint *counts, const uint index)
{
    const uint own = counts[slot_of(found->common[index])];
    uint rank = 0;
    for (uint i = 0; i < found->commons; i++) {
        const uint other = counts[slot_of(found->common[i])];
        rank += other > own || (other == own && i < index) ? 1u : 0u;
    }
    return rank;
}

// `routes` holds the route for keys that are ordered (x), that have common ones among them (y), and
// for all others (z). Neighbours count as ordered if they differ by at most `reach`. It also clears
// the `counters`, which saves a command.
__kernel GROUP_SIZE_IS(GROUP) void scatter_sample_keys(__global const uint *keys, const uint count,
                                                       __global scatter_plan *plan,
                                                       const uint4 routes, const uint reach,
                                                       __global uint *counters,
                                                       const uint counter_count, LOCAL_BLOCK memory)
{
    __local findings found;
    LOCAL uint *counts = local_block(uint, memory);
    const uint id = get_local_id(0);
    let_next_start();
    uint key[SAMPLES_EACH];
    uint next[SAMPLES_EACH];
    UNROLLED
    for (uint s = 0; s < SAMPLES_EACH; s++) {
        const uint at = sample_position(s * GROUP + id, count);
        key[s] = keys[at];
        next[s] = keys[min(at + 1, count - 1)];
    }
    for (uint slot = id; slot < SCATTER_SAMPLE_SLOTS; slot += GROUP) {
        counts[slot] = 0;
    }
    for (uint i = id; i < counter_count; i += GROUP) {
        counters[i] = 0;
    }
    if (id == 0) {
        found.near = 0;
        found.equal = 0;
        found.common_runs = 0;
        found.commons = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint near = 0;
    uint equal = 0;
    UNROLLED
    for (uint s = 0; s < SAMPLES_EACH; s++) {
        if (key[s] != SCATTER_NO_KEY && atomic_inc(counts + slot_of(key[s])) == COMMON - 1) {
            found.common[atomic_inc(&found.commons)] = key[s];
        }
        near += max(key[s], next[s]) - min(key[s], next[s]) <= reach ? 1u : 0u;
        equal += key[s] == next[s] ? 1u : 0u;
    }
    atomic_add(&found.near, near);
    atomic_add(&found.equal, equal);
    barrier(CLK_LOCAL_MEM_FENCE);

    uint common_runs = 0;
    UNROLLED
    for (uint s = 0; s < SAMPLES_EACH; s++) {
        common_runs += key[s] != next[s] && counts[slot_of(key[s])] >= COMMON ? 1u : 0u;
    }
    atomic_add(&found.common_runs, common_runs);
    for (uint i = id; i < max(found.commons, SCATTER_HOT_KEYS); i += GROUP) {
        const uint rank = i < found.commons ? rank_of(&found, counts, i) : i;
        if (rank < SCATTER_HOT_KEYS) {
            plan->hot[rank] = i < found.commons ? found.common[i] : SCATTER_NO_KEY;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (id == 0) {
        const bool ordered = found.near >= SAMPLES / 4 * 3 && found.common_runs <= FEW_RUNS;
        plan->distinct = found.equal < SAMPLES / 2;
        plan->route = ordered ? routes.x : found.commons > 0 ? routes.y : routes.z;
    }
}
