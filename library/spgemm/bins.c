// The table of bins, tuned on an H100, and each kernel's layout of local memory.
#include "bins.h"

enum {
    // A word of a bitmap and its rank.
    RANKED_WORD_BYTES = 8,
    // A step of a run.
    STEP_BYTES = 8,
    // A bitmap kernel keeps columns only while two of its groups still fit a multiprocessor.
    KEEP_COLUMNS_BYTES = 96 * 1024,
};

// The last key of a sort is kept for padding.
#define SORT_WORDS ((1U << (32 - SORT_PLACE_BITS)) / 32 - 1)

// A row of A that one subgroup gets through quickly. A subgroup also sorts at most 512 keys.
#define SHORT .length = 512

// Bins of one kernel grow down the table, since a launch may take the rows of the bins before it.
// clang-format off
static const auto_bin count_bins[] = {
    {AUTO_MERGE,    64, {.length = MERGE_WAYS, .products = 56}},
    {AUTO_HASH,     32, {SHORT, .products = 192}},
    {AUTO_BITMAP,   32, {.above = 512, .length = 128, .products = 4096, .words = 1024, .spread = 2}},
    {AUTO_BITMAP,  128, {.above = 512, .products = 32768, .words = 4096, .spread = 4}},
    {AUTO_BITMAP,  512, {.above = 512, .words = 8192, .spread = 4}},
    {AUTO_HASH,     32, {SHORT, .products = 384}},
    {AUTO_HASH,     32, {SHORT, .products = 768}},
    {AUTO_SPLICE,   32, {SHORT, .above = 512, .products = 16384, .splice = 2}},
    {AUTO_SPLICE,  256, {.above = 512, .splice = 3}},
    {AUTO_HASH,    256, {.products = 3072}},
    {AUTO_HASH,    256, {.products = 6144}},
    {AUTO_HASH,    256, {.products = 12288}},
    {AUTO_BITMAP, 1024, {0}},
    {0},
};

// What the bins of one kernel have in common.
#define RUNS .above = 512, .length = RUN_LENGTH, .reuse = 12
#define NARROW .above = 512, .words = 4096, .spread = 8

static const auto_bin compute_bins[] = {
    {AUTO_MERGE,    64, {.length = MERGE_WAYS, .products = 56, .entries = 32}},
    {AUTO_SORT,     32, {SHORT, .products = 64, .words = SORT_WORDS}},
    {AUTO_SORT,     32, {SHORT, .products = 256, .words = SORT_WORDS}},
    {AUTO_SORT,     32, {SHORT, .products = 1U << SORT_PLACE_BITS, .words = SORT_WORDS}},
    {AUTO_RUNS,     32, {RUNS, .run_entries = 1280, .entries = 512, .words = 1024}},
    {AUTO_RUNS,     64, {RUNS, .run_entries = 4608, .entries = 768, .words = 512}},
    {AUTO_WIDE_RUNS, 32, {RUNS, .run_entries = 1280, .entries = 512, .words = 2560}},
    {AUTO_WIDE_RUNS, 32, {RUNS, .run_entries = 1536, .entries = 512, .words = 4096}},
    {AUTO_RUNS,    128, {RUNS, .run_entries = 9216, .entries = 1536, .words = 4096}},
    {AUTO_HASH,     32, {SHORT, .products = 4096, .entries = 128}},
    {AUTO_HASH,     32, {SHORT, .products = 4096, .entries = 256}},
    {AUTO_BITMAP,  128, {NARROW, .products = 4096, .entries = 768}},
    {AUTO_BITMAP,  256, {NARROW, .products = 16384, .entries = 2048}},
    {AUTO_BITMAP,  512, {NARROW, .products = 32768, .entries = 3840}},
    {AUTO_BITMAP, 1024, {NARROW, .products = 131072, .entries = 6400}},
    {AUTO_BITMAP, 1024, {NARROW, .products = 131072, .entries = 9728}},
    {AUTO_BITMAP, 1024, {NARROW, .products = 65536}},
    {AUTO_BITMAP, 1024, {NARROW}},
    {AUTO_HASH,     32, {SHORT, .products = 4096, .entries = 512}},
    {AUTO_SPLICE,   32, {SHORT, .above = 512, .products = 16384, .splice = 2}},
    {AUTO_SPLICE,  256, {.above = 512, .splice = 3}},
    {AUTO_HASH,    256, {.entries = 768}},
    {AUTO_HASH,    256, {.entries = 1536}},
    {AUTO_HASH,    256, {.entries = 3072}},
    {AUTO_BITMAP, 1024, {0}},
    {0},
};
// clang-format on

_Static_assert(HX_COUNT(count_bins) <= MAX_BINS && HX_COUNT(compute_bins) <= MAX_BINS,
               "the census holds every bin");

const auto_bin *spgemm_auto_bins(auto_stage stage)
{
    return stage == AUTO_COUNT ? count_bins : compute_bins;
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

// Kernels fill local memory four words at a time.
static uint32_t whole_quads(uint32_t count)
{
    return (count + 3) & ~3U;
}

// At least a subgroup's worth.
static uint32_t power_of_two_from(uint32_t count)
{
    uint32_t power = HX_SUBGROUP_SIZE;
    while (power < count) {
        power *= 2;
    }
    return power;
}

// A quarter full if that is within the bin's largest table, which is at most three quarters full.
static uint32_t hash_slots(uint32_t keys, uint32_t most_keys)
{
    return smaller(power_of_two_from(4 * keys), power_of_two_from(most_keys + most_keys / 3));
}

static team_room count_room(const auto_bin *bin, const bin_tally *largest, uint32_t available)
{
    team_room room = {0};
    if (bin->family == AUTO_HASH) {
        room.slots = hash_slots(largest->products, bin->rule.products);
    } else if (bin->family == AUTO_SPLICE) {
        room.slots = room.columns = power_of_two_from(SPLICE_REST(bin->rule.splice));
    } else if (bin->family == AUTO_BITMAP) {
        room.words = smaller(whole_quads(largest->words), available / 4 & ~3U);
    }
    room.bytes = 4 * (room.slots + room.columns + room.words);
    return room;
}

// The window takes at most three quarters, and the sums the rest.
static team_room bitmap_room(const bin_tally *largest, uint32_t real_bytes, uint32_t available)
{
    team_room room = {0};
    room.words = smaller(whole_quads(largest->words), available / 4 * 3 / RANKED_WORD_BYTES & ~3U);
    room.bytes = room.words * RANKED_WORD_BYTES;
    room.slots =
        smaller(whole_quads(largest->entries), (available - room.bytes) / real_bytes & ~3U);
    room.bytes += room.slots * real_bytes;
    if (room.slots >= largest->entries &&
        room.bytes + 4 * room.slots <= smaller(available, KEEP_COLUMNS_BYTES)) {
        room.columns = room.slots;
        room.bytes += 4 * room.columns;
    }
    return room;
}

static team_room compute_room(const auto_bin *bin, const bin_tally *largest, uint32_t real_bytes,
                              uint32_t available)
{
    const uint32_t entry_bytes = 4 + real_bytes;
    team_room room = {0};
    switch (bin->family) {
    case AUTO_MERGE:
        room.slots = bin->team * largest->entries;
        room.bytes = room.slots * (entry_bytes + 1);
        break;
    case AUTO_HASH:
        room.slots = hash_slots(largest->entries, bin->rule.entries);
        room.columns = power_of_two_from(largest->entries);
        room.bytes = room.slots * entry_bytes + 4 * room.columns;
        break;
    case AUTO_SORT:
        room.slots = power_of_two_from(largest->products);
        room.columns = whole_quads(largest->entries);
        room.bytes = (room.slots + room.columns) * entry_bytes;
        break;
    case AUTO_SPLICE:
        room.slots = room.columns = power_of_two_from(SPLICE_REST(bin->rule.splice));
        room.bytes = room.slots * entry_bytes + 8 * room.columns;
        break;
    case AUTO_WIDE_RUNS:
        room.words = whole_quads(largest->words);
        room.columns = whole_quads(largest->entries);
        room.slots = whole_quads(largest->run_entries);
        room.bytes =
            STEP_BYTES * RUN_LENGTH + 4 * room.columns +
            (4 * room.words > room.slots * real_bytes ? 4 * room.words : room.slots * real_bytes);
        break;
    case AUTO_BITMAP:
        return bitmap_room(largest, real_bytes, available);
    case AUTO_RUNS:
        room.words = whole_quads(largest->words);
        room.columns = whole_quads(largest->entries);
        room.slots = whole_quads(largest->run_entries);
        room.bytes = room.words * RANKED_WORD_BYTES + STEP_BYTES * RUN_LENGTH + 4 * room.columns +
                     room.slots * real_bytes;
        break;
    }
    return room;
}

team_room spgemm_auto_room(auto_stage stage, const auto_bin *bin, const bin_tally *largest,
                           uint32_t real_bytes, uint32_t available)
{
    const uint32_t staging = bin->team * (8 + real_bytes); // an end, a shift and a factor each
    team_room room = stage == AUTO_COUNT
                         ? count_room(bin, largest, available - staging)
                         : compute_room(bin, largest, real_bytes, available - staging);
    room.bytes += staging;
    return room;
}
