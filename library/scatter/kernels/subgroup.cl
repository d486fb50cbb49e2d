// One work item for each item. Equal keys in a subgroup share one atomic.
// Example defines: F32
#include "items.cl"

__kernel void scatter_subgroup(ITEM_PARAMETERS)
{
    SUBGROUP_DECLARE(sg, SUBGROUP_SIZE);
    const size_t i = get_global_id(0);
    const uint key = i < count ? keys[i] : SCATTER_NO_KEY;
    const value_type value =
        key != SCATTER_NO_KEY ? in_scale_of_bin(value_at(values, i), key, plan, count, heights) : 0;
    const sum_type term =
        uses_word(plan, count, word) ? to_sum(value, scale_of(plan, count, word)) : 0;
    flush_sum(sums, key, sum_of_equal_keys(sg, key, term));
}
