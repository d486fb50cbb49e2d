// One launch with next to no set-up, for items too few to pay for a look at the keys. The first
// item of a group with some key goes straight to its bin, and the later ones meet in local memory.
// Example defines: F32
#include "items.cl"

// A work item takes `each` items. `memory` has a sum and a key for each slot.
__kernel void scatter_merged(ITEM_PARAMETERS, const uint bins, const uint each,
                             const uint slot_bits, LOCAL_BLOCK memory)
{
    const uint slots = 1u << slot_bits;
    const uint size = get_local_size(0);
    LOCAL sum_type *table = local_block(sum_type, memory);
    LOCAL uint *owners = (LOCAL uint *)(table + slots);
    const uint end = uses_word(plan, count, word) ? count : 0u;
    uint at = (uint)get_group_id(0) * size * each + (uint)get_local_id(0);
    uint next_key = at < end ? keys[at] : SCATTER_NO_KEY;
    value_type next_value = at < end ? value_at(values, at) : 0;
    const bool slot_each = bins <= slots;
    for (uint slot = get_local_id(0); slot < slots; slot += size) {
        table[slot] = 0;
        owners[slot] = slot_each ? slot : SCATTER_NO_KEY;
    }
    const scale by = scale_of(plan, count, word);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint left = each; left-- > 0;) {
        const uint key = next_key;
        sum_type term = to_sum(in_scale_of_bin(next_value, key, plan, count, heights), by);
        at += size;
        next_key = left > 0 && at < end ? keys[at] : SCATTER_NO_KEY;
        next_value = left > 0 && at < end ? value_at(values, at) : 0;
        const uint slot = scatter_slot(key, slot_bits);
        const bool local_key =
            key != SCATTER_NO_KEY &&
            (slot_each || atomic_cmpxchg(owners + slot, SCATTER_NO_KEY, key) == key);
        if (key != SCATTER_NO_KEY && !local_key) {
            global_add(sums + key, term);
        }
#if defined(HX_SUBGROUPS) && defined(SUM_BITS)
        // Lanes with one key would take turns at the compare-and-swap.
        SUBGROUP_DECLARE(sg, SUBGROUP_SIZE);
        if (popcount(subgroup_ballot(sg, local_key)) > 2) {
            term = sum_of_equal_keys(sg, local_key ? key : SCATTER_NO_KEY, term);
        }
#endif
        if (local_key && term != 0) {
            local_add(table + slot, term);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint slot = get_local_id(0); slot < slots; slot += size) {
        flush_sum(sums, owners[slot], table[slot]);
    }
}
