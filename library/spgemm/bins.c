// The table of bins, tuned on an H100, and each kernel's layout of local memory.
#include "bins.h"
#include "job.h"

enum {
    // A word of a bitmap and its rank.
    RANKED_WORD_BYTES = 8,
    // A step of a run.
    STEP_BYTES = 8,
    // A bitmap kernel keeps columns only while two of its groups still fit a multiprocessor.
    KEEP_COLUMNS_BYTES = 96 * 1024,
};

// Only up to this length are a row's products known.
#define EXACT .length = EXACT_LENGTH
// A team goes through its row of A in turns that each wait for memory, so a small one takes no long
// row.
#define BRIEF .length = 128
// Even the upper bitmap must not be mostly empty.
#define SPARSE .spread = 128

// Bins of one kernel grow down the table, since a launch may take the rows of the bins before it.
// clang-format off
static const auto_bin count_bins[] = {
    {AUTO_SPLICE,   32, {BRIEF, .above = 512, .splice = 1, .scattered = 1}},
    {AUTO_BITMAP,   32, {BRIEF, .products = 4096, .words = 1024, .spread = 2}},
    {AUTO_BITMAP,  128, {.length = 512, .products = 32768, .words = 4096, .spread = 4}},
    {AUTO_BITMAP,  512, {.above = 4096, .length = 4096, .words = 8192, .spread = 4}},
    {AUTO_HASH,     32, {BRIEF, .products = 768}},
    {AUTO_SPLICE,   32, {BRIEF, .products = 16384, .splice = 2}},
    {AUTO_SPLICE,  256, {.splice = 3}},
    {AUTO_SPARSE,  128, {EXACT, .products = 3072, SPARSE}},
    {AUTO_SPARSE,  256, {EXACT, .products = 8192, SPARSE}},
    {AUTO_HASH,    256, {EXACT, .products = 3072}},
    {AUTO_HASH,    256, {EXACT, .products = 12288}},
    {AUTO_BITMAP, 1024, {.whole = 1}},
    {AUTO_SPARSE,  256, {.length = 512, .products = 4096}},
    {AUTO_SPARSE,  512, {.length = 2048, .products = 16384}},
    {AUTO_SPARSE, 1024, {.products = 65536}},
    {AUTO_BITMAP, 1024, {0}},
    {0},
};

// What the bins of one kernel have in common.
#define RUNS .length = RUN_LENGTH, .words = 768, .reuse = 4
#define WIDE .length = RUN_LENGTH, .spread = 4, .reuse = 12
#define NARROW .words = 4096, .spread = 8

static const auto_bin compute_bins[] = {
    {AUTO_RUNS,      256, {RUNS, .run_entries = 512, .entries = 256}},
    {AUTO_RUNS,      256, {RUNS, .run_entries = 1280, .entries = 512}},
    {AUTO_RUNS,      256, {RUNS, .run_entries = 4608, .entries = 768}},
    {AUTO_RUNS,      256, {RUNS, .run_entries = 9216, .entries = 1536}},
    {AUTO_WIDE_RUNS, 256, {WIDE, .run_entries = 768, .entries = 384, .words = 8192}},
    {AUTO_WIDE_RUNS, 256, {WIDE, .run_entries = 1280, .entries = 512, .words = 16384}},
    {AUTO_WIDE_RUNS, 256, {WIDE, .run_entries = 2304, .entries = 768, .words = 32768}},
    {AUTO_WIDE_RUNS, 256, {WIDE, .run_entries = 9216, .entries = 1536, .words = 131072}},
    {AUTO_HASH,     32, {BRIEF, .products = 4096, .entries = 128}},
    {AUTO_HASH,     32, {BRIEF, .products = 4096, .entries = 256}},
    {AUTO_SPLICE,   32, {BRIEF, .above = 512, .products = 4096, .splice = 1, .scattered = 1}},
    {AUTO_BITMAP,  128, {NARROW, .products = 4096, .entries = 768}},
    {AUTO_BITMAP,  256, {NARROW, .products = 16384, .entries = 2048}},
    {AUTO_BITMAP,  512, {NARROW, .products = 32768, .entries = 3840}},
    {AUTO_BITMAP, 1024, {NARROW, .products = 131072, .entries = 6400}},
    {AUTO_BITMAP, 1024, {NARROW, .products = 131072, .entries = 9728}},
    {AUTO_BITMAP, 1024, {NARROW, .products = 65536}},
    {AUTO_BITMAP, 1024, {NARROW}},
    {AUTO_SPLICE,   32, {BRIEF, .products = 4096, .splice = 2}},
    {AUTO_SPLICE,  256, {.splice = 3}},
    {AUTO_SPARSE,  128, {.products = 8192, .entries = 1024, SPARSE}},
    {AUTO_SPARSE,  256, {.products = 16384, .entries = 2048, SPARSE}},
    {AUTO_SPARSE,  512, {.entries = 4096, SPARSE}},
    {AUTO_HASH,     32, {EXACT, .entries = 512}},
    {AUTO_HASH,    128, {.entries = 768}},
    {AUTO_HASH,    256, {.entries = 1536}},
    {AUTO_HASH,    256, {.entries = 3072}},
    {AUTO_BITMAP, 1024, {.whole = 1}},
    {AUTO_SPARSE, 1024, {.entries = 65536}},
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

// A part is at least one word of the upper bitmap, unless the row is smaller. Parts are slow, so
// that bitmap may take nearly all the rest if it then covers the window, and otherwise takes half.
static team_room sparse_room(uint32_t words, uint32_t slots, uint32_t slot_bytes,
                             uint32_t available)
{
    const uint32_t least_slots = 32 * 32;
    const uint32_t spare_words =
        (available - smaller(available, least_slots * slot_bytes)) / RANKED_WORD_BYTES;
    const uint32_t upper_words = words / 32 + 1;
    team_room room = {0};
    room.words =
        whole_quads(upper_words <= spare_words / 8 * 7 ? upper_words : spare_words / 2 + 1);
    room.bytes = room.words * RANKED_WORD_BYTES;
    const uint32_t most_slots = (available - room.bytes) / slot_bytes & ~3U;
    room.slots = smaller(whole_quads(slots), most_slots > least_slots ? most_slots : least_slots);
    room.bytes += room.slots * slot_bytes;
    return room;
}

static team_room count_room(const auto_bin *bin, const bin_tally *largest, uint32_t available)
{
    team_room room = {0};
    if (bin->family == AUTO_HASH) {
        room.slots = hash_slots(largest->products, bin->rule.products);
    } else if (bin->family == AUTO_SPLICE) {
        room.slots = room.columns = power_of_two_from(SPLICE_REST(bin->rule.splice));
    } else if (bin->family == AUTO_SPARSE) {
        return sparse_room(largest->words, largest->products, 4, available);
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

static team_room run_room(bool wide, const bin_tally *largest, uint32_t real_bytes)
{
    team_room room = {.slots = whole_quads(largest->run_entries),
                      .words = whole_quads(wide ? largest->words / 32 + 1 : largest->words),
                      .columns = whole_quads(largest->entries)};
    const uint32_t weight_bytes = (largest->run_rows + 1) / 2 * 2 * real_bytes;
    room.bytes = (room.words + (wide ? room.columns : 0)) * RANKED_WORD_BYTES + 4 * room.columns +
                 room.slots * real_bytes +
                 whole_quads(largest->length) * (STEP_BYTES + weight_bytes);
    return room;
}

static team_room compute_room(const auto_bin *bin, const bin_tally *largest, uint32_t real_bytes,
                              uint32_t available)
{
    const uint32_t entry_bytes = 4 + real_bytes;
    team_room room = {0};
    switch (bin->family) {
    case AUTO_HASH:
        room.slots = hash_slots(largest->entries, bin->rule.entries);
        room.columns = power_of_two_from(largest->entries);
        room.bytes = room.slots * entry_bytes + 4 * room.columns;
        break;
    case AUTO_SPARSE:
        room = sparse_room(largest->words, largest->entries, RANKED_WORD_BYTES, available / 8 * 7);
        room.columns = smaller(whole_quads(largest->entries),
                               (available - smaller(room.bytes, available)) / entry_bytes & ~3U);
        room.bytes += room.columns * entry_bytes;
        break;
    case AUTO_SPLICE:
        room.slots = room.columns = power_of_two_from(SPLICE_REST(bin->rule.splice));
        room.bytes = room.slots * entry_bytes + 8 * room.columns;
        break;
    case AUTO_BITMAP:
        return bitmap_room(largest, real_bytes, available);
    case AUTO_RUNS:
    case AUTO_WIDE_RUNS:
        return run_room(bin->family == AUTO_WIDE_RUNS, largest, real_bytes);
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
