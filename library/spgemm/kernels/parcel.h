// The form of a plan, which the host and the kernels agree on. Both compile this file.
//
// A parcel is consecutive entries of C with at most PARCEL_PRODUCTS products, or one entry with
// more: a long sum. One group computes it. A piece is an entry of A with those of its products that
// fall in one parcel, which are consecutive in B.
//
// A product's plan is its parcels and then their pieces. A parcel has a uint4 for each work item,
// its code, and then three for each subgroup.
//
//   code       each word has the places in local memory of two of the item's products, in 12 bits
//              each, below a byte:
//                x  which of the item's sorted products end an entry
//                y  the entries that its subgroup's earlier items end
//                z  the earlier items that hold a part of the first entry that it ends
//   subgroup   x  the piece before its first head; y, z  the first entry of C that it ends, and how
//              many; w  the parcel's products. Then a bit for each of its products that is a head:
//              the first of a piece.
//   piece      x  the entry of A; y  what turns a product's number in the parcel into its entry of
//   B
#ifndef SPGEMM_PARCEL_H
#define SPGEMM_PARCEL_H

#define PARCEL_GROUP 256U
#define ITEM_PRODUCTS 8U
#define PARCEL_PRODUCTS (PARCEL_GROUP * ITEM_PRODUCTS)
#define PARCEL_QUADS (PARCEL_GROUP + 3U * PARCEL_GROUP / 32U)

// One work item cuts the entries that start within a stretch of products into parcels.
#define STRETCH_PRODUCTS (16U * PARCEL_PRODUCTS)
// Any two parcels in a row would overfill one, which bounds the cuts.
#define STRETCH_CUTS (2U * STRETCH_PRODUCTS / PARCEL_PRODUCTS + 1U)

// A parcel while the plan is made. The ends are exclusive.
typedef struct parcel_extent {
    unsigned first_entry; // of C
    unsigned end_entry;
    unsigned first_row;
    unsigned end_row;
} parcel_extent;

#endif
