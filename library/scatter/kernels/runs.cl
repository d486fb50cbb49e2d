// A segmented sum: each run of equal neighbouring keys costs one global add.
// Example defines: F32
#include "items.cl"

typedef struct run {
    uint key;
    sum_type sum;
} run;

static inline void add_run(__global sum_type *sums, const run ended)
{
    if (ended.key != SCATTER_NO_KEY) {
        global_add(sums + ended.key, ended.sum);
    }
}

// The run that is open before this lane's quad. Lane 0 has it in `carry`, and leaves there the run
// that is open after lane 31.
static inline run run_before(const subgroup sg, const quad *items, const scale by, run *carry)
{
    const uint lane = subgroup_lane();
    const uint key_before = subgroup_shuffle(sg, items->key[3], lane - 1);
    run tail = {lane == 0 ? carry->key : key_before, lane == 0 ? carry->sum : 0};
    bool starts = lane == 0;
    UNROLLED
    for (uint i = 0; i < 4; i++) {
        const bool fresh = items->key[i] != tail.key;
        tail.sum = (fresh ? 0 : tail.sum) + to_sum(items->value[i], by);
        tail.key = items->key[i];
        starts = starts || fresh;
    }
    const uint lanes_since_start = clz(subgroup_ballot(sg, starts) << (31 - lane));
    UNROLLED
    for (uint step = 1; step < SUBGROUP_SIZE; step *= 2) {
        const sum_type earlier = shuffle_sum(sg, tail.sum, lane - step);
        tail.sum += step <= lanes_since_start ? earlier : 0;
    }
    const run rotated = {key_before, shuffle_sum(sg, tail.sum, lane - 1)};
    const run before = lane == 0 ? *carry : rotated;
    *carry = rotated;
    return before;
}

// Where runs are short it is better that neighbouring lanes take neighbouring items, whose atomics
// then travel together.
static inline void add_one_by_one(ITEM_PARAMETERS, const scale by)
{
    const uint size = get_local_size(0);
    for (uint first = (uint)get_group_id(0) * 4 * size + (uint)get_local_id(0); first < count;
         first += 4 * (uint)get_global_size(0)) {
        uint key[4];
        value_type value[4];
        UNROLLED
        for (uint i = 0; i < 4; i++) {
            const uint at = first + i * size;
            key[i] = at < count ? read_once(keys + at) : SCATTER_NO_KEY;
            value[i] = at < count && has_values(values) ? read_once(values + at) : 1;
        }
        UNROLLED
        for (uint i = 0; i < 4; i++) {
            const run one = {key[i],
                             to_sum(in_scale_of_bin(value[i], key[i], plan, count, heights), by)};
            add_run(sums, one);
        }
    }
}

// A subgroup sums `span` items, a multiple of 128. If `last_keys` is given, the last run of each
// span goes there and to `last_sums` instead of to its bin. With sorted keys no bin is then added
// to twice in a launch, so the result has the same bits every time.
__kernel void scatter_runs(ITEM_PARAMETERS, const uint span, __global uint *last_keys,
                           __global sum_type *last_sums)
{
    SUBGROUP_DECLARE(sg, SUBGROUP_SIZE);
    follow_earlier();
    let_next_start();
    const uint index = (uint)(get_global_id(0) / SUBGROUP_SIZE);
    const uint begin = index * span;
    const bool chosen = plan->route == SCATTER_RUNS && uses_word(plan, count, word);
    const uint end = chosen && !plan->distinct ? min(begin + span, count) : 0u;
    const scale by = scale_of(plan, count, word);
    if (chosen && plan->distinct) {
        add_one_by_one(keys, values, count, sums, plan, heights, word, by);
    }
    run carry = {SCATTER_NO_KEY, 0};
    for (uint first = begin; first < end; first += 4 * SUBGROUP_SIZE) {
        LOAD_QUADS(items, 1, first + 4 * subgroup_lane(), 0, true);
        run open = run_before(sg, items, by, &carry);
        UNROLLED
        for (uint i = 0; i < 4; i++) {
            if (items->key[i] != open.key) {
                add_run(sums, open);
                open.key = items->key[i];
                open.sum = 0;
            }
            open.sum += to_sum(items->value[i], by);
        }
    }
    if (subgroup_lane() == 0 && begin < end) {
        if (last_keys) {
            last_keys[index] = carry.key;
            last_sums[index] = carry.sum;
        } else {
            add_run(sums, carry);
        }
    }
}
