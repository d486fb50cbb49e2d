// Where a parcel's products stand, for the kernels that write a plan and that follow it.

#include "parcel.h"

#define SUBGROUP_PRODUCTS (SUBGROUP_SIZE * ITEM_PRODUCTS)
#define PLACE_BITS 12U
#define BYTE_SHIFT 24U

// A work item's product `i`, in the order of A and B: neighbouring lanes read neighbours in B.
static inline uint product_number(const uint i)
{
    return subgroup_index() * SUBGROUP_PRODUCTS + i * SUBGROUP_SIZE + subgroup_lane();
}

// The gaps keep work items that each read a run of ITEM_PRODUCTS in different banks.
static inline uint padded(const uint position)
{
    return position + position / 16;
}

static inline uint heads_through_lane(const uint heads)
{
    return popcount(heads << (SUBGROUP_SIZE - 1 - subgroup_lane()));
}
