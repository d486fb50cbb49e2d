// Rows whose equal keys have been brought together. Each bin is summed in registers and written
// once, with no atomics, in an order that depends on the sizes alone.
// Example defines: BF16 PACK=2 FIXED
#include "total.cl"

#ifdef FIXED
#define STEP 4u // more would spill registers
#else
#define STEP IN_FLIGHT
#endif
#define JOIN_STEP 4u

typedef struct totals {
    total at[PACK];
} totals;

static inline void totals_clear(totals *sum)
{
    UNROLLED
    for (uint c = 0; c < PACK; c++) {
        total_clear(&sum->at[c]);
    }
}

static inline void totals_merge(totals *sum, const totals other)
{
    UNROLLED
    for (uint c = 0; c < PACK; c++) {
        total_merge(&sum->at[c], other.at[c]);
    }
}

static inline void totals_add(totals *sum, const pack terms)
{
    UNROLLED
    for (uint c = 0; c < PACK; c++) {
        total_add(&sum->at[c], to_number(terms.at[c]));
    }
}

// `held` is what the bin had.
static inline void write_bin(__global stored *to, pack held, const totals given)
{
    totals sum = given;
    totals_add(&sum, held);
    UNROLLED
    for (uint c = 0; c < PACK; c++) {
        held.at[c] = to_stored(total_value(sum.at[c]));
    }
    store_pack(to, held);
}

// Reads STEP words from `first`, a multiple of 4. Those from `end` on are `otherwise`.
static inline void read_step(uint *to, __global const uint *from, const uint first, const uint end,
                             const uint otherwise)
{
    if (first + STEP <= end) {
        UNROLLED
        for (uint i = 0; i < STEP; i += 4) {
            const uint4 four = *(__global const uint4 *)(from + first + i);
            to[i] = four.x;
            to[i + 1] = four.y;
            to[i + 2] = four.z;
            to[i + 3] = four.w;
        }
        return;
    }
    UNROLLED
    for (uint i = 0; i < STEP; i++) {
        to[i] = first + i < end ? from[first + i] : otherwise;
    }
}

// A work item sums one pack of `span` items, a multiple of 8; `order` has their rows. What it has
// of a run that began before its span goes to `heads`, and of any other that goes on, to `tails`.
__kernel GROUP_SIZE_IS(SCATTER_PLAIN_GROUP) void scatter_spans(
    __global const uint *keys, __global const uint *order, __global const stored *restrict values,
    const uint count, const uint width, const uint span, __global totals *restrict heads,
    __global totals *restrict tails, __global stored *restrict sums)
{
    const uint id = get_global_id(0);
    const uint begin = id / (width / PACK) * span;
    const uint column = id % (width / PACK) * PACK;
    follow_earlier();
    let_next_start();
    if (begin >= count) {
        return;
    }
    const uint end = min(begin + span, count);
    uint rows[STEP];
    read_step(rows, order, begin, end, 0);
    bool in_head = begin > 0 && keys[begin - 1] == keys[begin];
    bool open = false;
    totals sum;
    totals_clear(&sum);
    for (uint first = begin; first < end; first += STEP) {
        uint key[STEP + 1];
        read_step(key, keys, first, count, SCATTER_NO_KEY);
        key[STEP] = first + STEP < count ? keys[first + STEP] : SCATTER_NO_KEY;
        pack row[STEP];
        UNROLLED
        for (uint i = 0; i < STEP; i++) {
            load_pack(row[i], values + (size_t)rows[i] * width + column);
        }
        read_step(rows, order, first + STEP, end, 0);
        pack held[STEP];
        UNROLLED
        for (uint i = 0; i < STEP; i++) {
            if (key[i] != key[i + 1] && key[i] != SCATTER_NO_KEY) {
                load_pack(held[i], sums + (size_t)key[i] * width + column);
            }
        }
        UNROLLED
        for (uint i = 0; i < STEP; i++) {
            totals_add(&sum, row[i]);
            open = key[i] == key[i + 1];
            if (!open) {
                if (in_head) {
                    heads[id] = sum;
                } else if (key[i] != SCATTER_NO_KEY) {
                    write_bin(sums + (size_t)key[i] * width + column, held[i], sum);
                }
                in_head = false;
                totals_clear(&sum);
            }
        }
    }
    if (open) {
        (in_head ? heads : tails)[id] = sum;
    }
}

// The key of the run that crosses into span `index`, if one does.
static inline uint key_into(__global const uint *keys, const uint count, const uint span,
                            const uint index)
{
    const ulong at = (ulong)index * span;
    return at > 0 && at < count && keys[at - 1] == keys[at] ? keys[at] : SCATTER_NO_KEY;
}

// Adds to each work item's sum those of the later teams with its key. It holds barriers.
static inline void sum_later_teams(totals *sum, const uint key, const uint team_size,
                                   LOCAL totals *shared_sums, LOCAL uint *shared_keys)
{
    const uint id = get_local_id(0);
    shared_keys[id] = key;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = team_size; step < SCATTER_PLAIN_GROUP; step *= 2) {
        if (key != SCATTER_NO_KEY && id >= step && shared_keys[id - step] == key) {
            shared_sums[id] = *sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (key != SCATTER_NO_KEY && id + step < SCATTER_PLAIN_GROUP &&
            shared_keys[id + step] == key) {
            totals_merge(sum, shared_sums[id + step]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// Finishes the runs that cross spans. A group has a team for each of some spans, and a team some of
// the packs. Of the runs that begin there, one may go on without bound, and all the teams sum that.
__kernel GROUP_SIZE_IS(SCATTER_PLAIN_GROUP) void scatter_join(
    __global const uint *restrict keys, const uint count, const uint width, const uint span,
    const uint team_size, __global const totals *heads, __global const totals *tails,
    __global stored *sums, LOCAL_BLOCK memory)
{
    // Declared arrays would move into a helper that is called twice, where PoCL's groups share
    // them.
    LOCAL totals *shared_sums = local_block(totals, memory);
    LOCAL uint *shared_keys = (LOCAL uint *)(shared_sums + SCATTER_PLAIN_GROUP);
    const uint id = get_local_id(0);
    const uint packs = width / PACK;
    const uint slices = (packs - 1) / team_size + 1;
    const uint teams = SCATTER_PLAIN_GROUP / team_size;
    const uint team = id / team_size;
    const uint own_pack = (uint)get_group_id(0) % slices * team_size + id % team_size;
    const uint first = (uint)get_group_id(0) / slices * teams;
    const uint index = first + team;
    const uint key = own_pack < packs ? key_into(keys, count, span, index + 1) : SCATTER_NO_KEY;
    const bool owns = key != SCATTER_NO_KEY && key != key_into(keys, count, span, index);
    const uint leaving = key_into(keys, count, span, first + teams);
    const uint long_key = own_pack < packs && leaving != key_into(keys, count, span, first)
                              ? leaving
                              : SCATTER_NO_KEY;

    follow_earlier(); // the keys were ready before scatter_spans let this start
    totals sum;
    totals_clear(&sum);
    bool goes_on = long_key != SCATTER_NO_KEY;
    bool found = false;
    for (uint later = index + teams + 1; goes_on; later += JOIN_STEP * teams) {
        bool inside[JOIN_STEP];
        UNROLLED
        for (uint i = 0; i < JOIN_STEP; i++) {
            const ulong at = (ulong)(later + i * teams) * span;
            inside[i] = at < count && keys[at] == long_key;
        }
        UNROLLED
        for (uint i = 0; i < JOIN_STEP; i++) {
            if (inside[i]) {
                totals_merge(&sum, heads[(later + i * teams) * packs + own_pack]);
            }
        }
        found = found || inside[0];
        goes_on = inside[JOIN_STEP - 1];
    }
    sum_later_teams(&sum, found ? long_key : SCATTER_NO_KEY, team_size, shared_sums, shared_keys);

    // The first team hands that sum to the last, which stands for the first span after the group's.
    if (team == 0) {
        shared_sums[id] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    totals_clear(&sum);
    if (team == teams - 1) {
        sum = shared_sums[id % team_size];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (key != SCATTER_NO_KEY) {
        totals_merge(&sum, heads[(index + 1) * packs + own_pack]);
    }
    sum_later_teams(&sum, key, team_size, shared_sums, shared_keys);
    if (owns) {
        __global stored *to = sums + (size_t)key * width + own_pack * PACK;
        totals_merge(&sum, tails[index * packs + own_pack]);
        pack held;
        load_pack(held, to);
        write_bin(to, held, sum);
    }
}
