// What the host and the kernels agree on. Both include this file.
#ifndef SCATTER_PLAN_H
#define SCATTER_PLAN_H

// Unrolling keeps a GPU's arrays in registers, and only lengthens the compile elsewhere.
#ifdef HX_SUBGROUPS
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED
#endif
// A short kernel spends much of its time on fetching its own instructions.
#ifdef HX_CUDA
#define ROLLED _Pragma("unroll 1")
#else
#define ROLLED
#endif

// For bytes that should be the first to leave the cache, which keeps the sums in it.
#ifdef HX_CUDA
#define read_once(address) __ldcs(address)
#else
#define read_once(address) (*(address))
#endif

// Work items in a group of the kernels that need little or no local memory.
#define SCATTER_PLAIN_GROUP 256U
#define SCATTER_NO_KEY 0xffffffffU // padding, or a place past the last item
#define SCATTER_LISTED_EACH 4U     // items that a work item lists at once, at most
#define SCATTER_HOT_KEYS 8U
#define SCATTER_SAMPLE_SLOTS 6144U
#define SCATTER_EXPONENT_BIAS 1100
// A sum in fixed point has this many words. Each gets at least 32 bits of a value, so together they
// hold the type's precision and the 30 bits by which a bin's small items can add up.
#define SCATTER_WORDS(value_bytes) ((value_bytes) == 4 ? 2U : 3U)

enum scatter_route {
    SCATTER_RUNS,
    SCATTER_PRIVATE,
    SCATTER_CACHED,
    SCATTER_PARTITION,
    SCATTER_SUBGROUP,
    SCATTER_MERGED,
    SCATTER_REDUCED,
    SCATTER_ROUTES,
};

// What has been learnt about the items. It stays on the device: the host launches the kernels of
// every route that might be chosen, and those of the others return at once.
typedef struct scatter_plan {
    unsigned int route;
    unsigned int distinct;              // whether most neighbouring keys differ
    unsigned int hot[SCATTER_HOT_KEYS]; // the commonest keys in order, then SCATTER_NO_KEY
    // For fixed point, as maxima that start from 0. With B = SCATTER_EXPONENT_BIAS, every value is
    // below 2^(height - B) and a multiple of 2^(B - depth).
    unsigned int height;
    unsigned int depth;
} scatter_plan;

// How `merged` takes its items.
typedef struct scatter_merging {
    unsigned int count;
    unsigned int share; // the items of a group
    unsigned int slots;
    unsigned short bits;          // of the hash, or 0 where each bin has its own slot
    unsigned short least_repeats; // that a group must see among its keys to use the slots
} scatter_merging;

// How the partition is laid out. A bucket is a range of 2^shift bins.
typedef struct scatter_layout {
    unsigned int bins;
    unsigned int shift;
    unsigned int buckets;
    unsigned int table_bins; // of a bucket, in local memory; the rest take global atomics
} scatter_layout;

typedef struct scatter_sizes {
    unsigned int count;
    unsigned int width;
    unsigned int bins;
    unsigned int key_words; // a key is the first of so many
} scatter_sizes;

// How rows are cut into the work of groups.
typedef struct scatter_cut {
    unsigned int tile;   // items
    unsigned int slices; // of the columns
    unsigned int team_size;
    unsigned int slot_bits;
} scatter_cut;

// The bins that one pass over the rows serves.
typedef struct scatter_window {
    unsigned int first;
    unsigned int bins;
} scatter_window;

static inline unsigned int scatter_hash(unsigned int x)
{
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

// One of 2^bits slots. Close keys get different ones, and a key below 2^bits its own number.
static inline unsigned int scatter_slot(const unsigned int key, const unsigned int bits)
{
    return (key + ((key >> bits) * 0x9e3779b1U >> 16)) & ((1U << bits) - 1);
}

#endif
