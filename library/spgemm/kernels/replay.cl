// C's values from a plan. A group forms a parcel's products in the order of A and B, puts each at
// its sorted place in local memory, and sums neighbours. Nothing is searched for or atomic.
//
// Example defines: REAL=float

#include "parcel.cl"

// Groups on a multiprocessor. More would leave too few registers for the loads in flight.
#define RESIDENT 5

static inline void form_products(__global const uint2 *pieces, __global const REAL *a_values,
                                 __global const REAL *b_values, const uint4 about,
                                 __global const uint4 *head_words, REAL *products)
{
    const uint4 low = head_words[0];
    const uint4 high = head_words[1];
    const uint heads[ITEM_PRODUCTS] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    uint2 mine[ITEM_PRODUCTS];
    uint before = about.x;
#pragma unroll
    for (uint i = 0; i < ITEM_PRODUCTS; i++) {
        mine[i] = pieces[before + heads_through_lane(heads[i])];
        before += popcount(heads[i]);
    }
    // Past the parcel's end the last product is formed again, and no entry takes it.
#pragma unroll
    for (uint i = 0; i < ITEM_PRODUCTS; i++) {
        products[i] =
            a_values[mine[i].x] * b_values[mine[i].y + min(product_number(i), about.w - 1)];
    }
}

// Each piece of a long sum is one product. They are folded into a parcel's worth.
static inline void fold_products(__global const uint2 *pieces, __global const REAL *a_values,
                                 __global const REAL *b_values, const uint4 about, REAL *products)
{
#pragma unroll
    for (uint i = 0; i < ITEM_PRODUCTS; i++) {
        products[i] = 0;
    }
    for (uint first = 0; first < about.w; first += PARCEL_PRODUCTS) {
#pragma unroll
        for (uint i = 0; i < ITEM_PRODUCTS; i++) {
            const uint number = min(first + product_number(i), about.w - 1);
            const uint2 piece = pieces[about.x + 1 + number];
            const REAL product = a_values[piece.x] * b_values[piece.y + number];
            products[i] += number == first + product_number(i) ? product : (REAL)0;
        }
    }
}

__kernel GROUP_SIZE_AND_COUNT(PARCEL_GROUP,
                              RESIDENT) void compute_parcels(__global const uint4 *restrict plan,
                                                             const ulong first_quad,
                                                             __global const REAL *restrict a_values,
                                                             __global const REAL *restrict b_values,
                                                             __global REAL *restrict c_values)
{
    SUBGROUP_DECLARE(sg, PARCEL_GROUP);
    __local REAL sorted[PARCEL_PRODUCTS + PARCEL_PRODUCTS / 16];
    __local REAL open_sums[PARCEL_GROUP];
    const uint rank = (uint)get_local_id(0);
    __global const uint4 *parcel = plan + first_quad + (size_t)get_group_id(0) * PARCEL_QUADS;
    __global const uint2 *pieces =
        (__global const uint2 *)(plan + first_quad + (size_t)get_num_groups(0) * PARCEL_QUADS);
    __global const uint4 *shared_words = parcel + (PARCEL_GROUP + 3 * subgroup_index());
    const uint4 code = parcel[rank];
    const uint4 about = shared_words[0];

    REAL terms[ITEM_PRODUCTS];
    if (about.w <= PARCEL_PRODUCTS) {
        form_products(pieces, a_values, b_values, about, shared_words + 1, terms);
    } else {
        fold_products(pieces, a_values, b_values, about, terms);
    }
    const uint places[4] = {code.x, code.y, code.z, code.w};
#pragma unroll
    for (uint i = 0; i < ITEM_PRODUCTS; i++) {
        sorted[places[i / 2] >> i % 2 * PLACE_BITS & ((1U << PLACE_BITS) - 1)] = terms[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint lasts = code.x >> BYTE_SHIFT;
    REAL sum = 0;
#pragma unroll
    for (uint i = 0; i < ITEM_PRODUCTS; i++) {
        terms[i] = sum + sorted[padded(rank * ITEM_PRODUCTS) + i];
        sum = lasts >> i & 1U ? (REAL)0 : terms[i];
    }
    open_sums[rank] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    REAL earlier = 0;
    for (uint item = rank - (code.z >> BYTE_SHIFT); item < rank; item++) {
        earlier += open_sums[item];
    }
    // The sums are gathered in local memory, since stores straight to C would not coalesce.
    LOCAL REAL *sums = sorted + padded(subgroup_index() * SUBGROUP_PRODUCTS);
    uint entry = code.y >> BYTE_SHIFT;
#pragma unroll
    for (uint i = 0; i < ITEM_PRODUCTS; i++) {
        if (lasts >> i & 1U) {
            sums[padded(entry++)] = earlier + terms[i];
            earlier = 0;
        }
    }
    subgroup_sync(sg);
    for (uint at = subgroup_lane(); at < about.z; at += SUBGROUP_SIZE) {
        c_values[about.y + at] = sums[padded(at)];
    }
}
