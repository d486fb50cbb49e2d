// The route `listed`, for halves in bins of few items. Each bin gets a list of its items, and one
// team then sums their rows in registers and writes the bin once, so the sums need neither atomics
// nor a copy in float32.
//
// A bin has `depth` slots. One with that many items or more is full: its last slot names a row of
// `full_sums`, which its items are added to by tiles. `counts[bins]` counts the full bins.
// Example defines: BF16 PACK=2 PARTS=2 GROUP=256 EACH=8
#include "meeting.cl"
#include "tile.cl"

#define RANK_SLOT_BITS (GROUP > 128 ? 10u : 8u)
#define RANK_SLOTS (1u << RANK_SLOT_BITS)
// An entry is an item's number, or with this bit a bin's: what that holds is its last term.
#define BIN_ENTRY 0x80000000u
#define FETCHED 6u // slots that a work item loads at once
// The rows that a work item loads before it uses the first.
#define ROWS (PARTS == 4 ? 4 : 8)

// What every stage takes. Slot s of bin b is `slots[s * bins + b]`. With `leaders`, a bin's first
// item takes no slot and puts its key there, so that the empty bins need no visit.
typedef struct list_job {
    __global const uint *keys;
    __global stored *values; // only read, but through the same pointers as the sums
    __global stored *sums;
    scatter_sizes sizes;
    scatter_cut lists_cut;
    scatter_cut full_cut;
    uint depth;
    uint each; // items that a work item lists at a time
    __global uint *counts;
    __global uint *slots;
    __global uint *leaders;
    __global uint *full_keys;
    __global number *full_sums;
} list_job;

typedef struct workspace {
    uint2 memory[ENTRIES];
    survey found;
} workspace;

static inline void clear_counts(const list_job *job)
{
    ROLLED
    for (uint at = get_global_id(0); at <= job->sizes.bins / 4; at += get_global_size(0)) {
        ((__global uint4 *)job->counts)[at] = make_uint4(0u, 0u, 0u, 0u);
    }
}

// Each key's place in its bin. A group's items with one key share a global atomic. It holds
// barriers.
static inline void take_places(uint *place, const uint *key, const uint each, __global uint *counts,
                               LOCAL uint *owners, const meeting *cleared)
{
    LOCAL uint *ranks = owners + RANK_SLOTS;
    UNROLLED
    for (uint slot = 0; slot < RANK_SLOTS; slot += GROUP) {
        owners[slot + get_local_id(0)] = SCATTER_NO_KEY;
        ranks[slot + get_local_id(0)] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint rank[SCATTER_LISTED_EACH];
    bool owns[SCATTER_LISTED_EACH];
    UNROLLED
    for (uint i = 0; i < SCATTER_LISTED_EACH && i < each; i++) {
        const uint slot = scatter_slot(key[i], RANK_SLOT_BITS);
        const uint owner =
            key[i] != SCATTER_NO_KEY ? atomic_cmpxchg(owners + slot, SCATTER_NO_KEY, key[i]) : 0u;
        owns[i] = owner == SCATTER_NO_KEY;
        rank[i] = owner == key[i] ? atomic_inc(ranks + slot) + 1 : 0u;
    }
    await_others(cleared);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (uint i = 0; i < SCATTER_LISTED_EACH && i < each; i++) {
        const uint others = owns[i] ? ranks[scatter_slot(key[i], RANK_SLOT_BITS)] : 0u;
        place[i] = key[i] != SCATTER_NO_KEY && rank[i] == 0
                       ? atomic_add(counts + key[i], others + 1)
                       : UINT_MAX;
    }
    UNROLLED
    for (uint i = 0; i < SCATTER_LISTED_EACH && i < each; i++) {
        if (owns[i]) {
            ranks[scatter_slot(key[i], RANK_SLOT_BITS)] = place[i];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (uint i = 0; i < SCATTER_LISTED_EACH && i < each; i++) {
        place[i] = rank[i] > 0 ? ranks[scatter_slot(key[i], RANK_SLOT_BITS)] + rank[i] : place[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// The counts are `cleared` by the time of the first atomic on them.
static inline void list_items(LOCAL workspace *space, const meeting *cleared, const list_job *job)
{
    for (uint first = (uint)get_group_id(0) * job->each * GROUP; first < job->sizes.count;
         first += job->each * (uint)get_global_size(0)) {
        uint key[SCATTER_LISTED_EACH];
        uint place[SCATTER_LISTED_EACH];
        UNROLLED
        for (uint i = 0; i < SCATTER_LISTED_EACH && i < job->each; i++) {
            const uint item = first + i * GROUP + (uint)get_local_id(0);
            key[i] = item < job->sizes.count ? job->keys[(size_t)item * job->sizes.key_words]
                                             : SCATTER_NO_KEY;
        }
        take_places(place, key, job->each, job->counts, (LOCAL uint *)space->memory, cleared);
        UNROLLED
        for (uint i = 0; i < SCATTER_LISTED_EACH && i < job->each; i++) {
            uint item = first + i * GROUP + (uint)get_local_id(0);
            if (job->leaders && item < job->sizes.count) {
                job->leaders[item] = place[i] == 0 ? key[i] : SCATTER_NO_KEY;
            }
            if (place[i] == job->depth - 1) {
                item = atomic_inc(job->counts + job->sizes.bins);
                job->full_keys[item] = key[i];
            }
            if (place[i] < job->depth && !(job->leaders && place[i] == 0)) {
                job->slots[(size_t)place[i] * job->sizes.bins + key[i]] = item;
            }
        }
    }
}

static inline void make_lists(LOCAL workspace *space, const list_job *job)
{
    const meeting none = {0, 0};
    list_items(space, &none, job);
}

// Sums the rows of the entries from `first` to `end`, which are those of whole bins. A work item
// takes PARTS packs of each, which start `gap` bytes into its view of the row.
static inline void sum_entries(LOCAL const uint *entries, const uint first, const uint end,
                               __global uchar *values, __global uchar *sums, const uint row_bytes,
                               const uint *gap)
{
    number sum[PARTS][PACK] = {{0}};
    entries += first;
    for (int left = first < end ? (int)(end - first) : 0; left > 0; left -= ROWS, entries += ROWS) {
        bool last[ROWS];
        __global uchar *at[ROWS];
        pack row[ROWS][PARTS];
        UNROLLED
        for (int i = 0; i < ROWS; i++) {
            const uint entry = i < left ? entries[i] : 0u;
            last[i] = entry >= BIN_ENTRY;
            at[i] = (last[i] ? sums : values) + (size_t)(entry & ~BIN_ENTRY) * row_bytes;
            UNROLLED
            for (uint p = 0; p < PARTS; p++) {
                load_pack(row[i][p], at[i] + gap[p]);
            }
        }
        UNROLLED
        for (uint i = 0; i < ROWS * PARTS; i++) {
            const uint p = i % PARTS;
            pack terms = row[i / PARTS][p];
            UNROLLED
            for (uint c = 0; c < PACK; c++) {
                sum[p][c] += to_number(terms.at[c]);
            }
            if (last[i / PARTS]) {
                UNROLLED
                for (uint c = 0; c < PACK; c++) {
                    terms.at[c] = to_stored(sum[p][c]);
                    sum[p][c] = 0;
                }
                store_pack(at[i / PARTS] + gap[p], terms);
            }
        }
    }
}

// Copies the lists of `tile` candidates from `first` on to `entries`, and cuts those into a stretch
// for each of `teams`, whose `bounds` it gives. A candidate is a bin, or with `leaders` an item. It
// returns the number of entries, and holds barriers.
static inline uint fetch_lists(LOCAL uint *entries, LOCAL uint *bounds, LOCAL survey *found,
                               const uint first, const uint tile, const uint teams,
                               const list_job *job)
{
    const uint id = get_local_id(0);
    const uint key = id >= tile     ? SCATTER_NO_KEY
                     : job->leaders ? job->leaders[first + id]
                                    : first + id;
    const uint counted = key != SCATTER_NO_KEY ? job->counts[key] : 0u;
    bounds[id + 1] = UINT_MAX;
    if (id == 0) {
        bounds[0] = 0;
        found->placed = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint items = counted < job->depth ? counted : 0u;
    const uint start = atomic_add(&found->placed, items > 0 ? items + 1 : 0u);
    if (items > 0) {
        entries[start] = first + id;
        entries[start + items] = key | BIN_ENTRY;
    }
    ROLLED
    for (uint slot = job->leaders ? 1u : 0u; slot < items; slot += FETCHED) {
        uint item[FETCHED];
        UNROLLED
        for (uint i = 0; i < FETCHED; i++) {
            item[i] =
                slot + i < items ? job->slots[(size_t)(slot + i) * job->sizes.bins + key] : 0u;
        }
        UNROLLED
        for (uint i = 0; i < FETCHED; i++) {
            if (slot + i < items) {
                entries[start + slot + i] = item[i];
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint total = found->placed;
    const uint span = total / teams + 1;
    ROLLED
    for (uint next = start / span + 1; items > 0 && next * span <= start + items + 1; next++) {
        bounds[next] = start + items + 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
}

// A group takes a slice of the columns of a tile of candidates at a time. The groups also clear the
// sums of the full bins.
static inline void sum_lists(LOCAL workspace *space, const list_job *job)
{
    LOCAL uint *bounds = (LOCAL uint *)space->memory;
    LOCAL uint *entries = bounds + GROUP + 1;
    const scatter_cut cut = job->lists_cut;
    const uint full_bins = job->counts[job->sizes.bins];
    const uint candidates = job->leaders ? job->sizes.count : job->sizes.bins;
    const uint teams = GROUP / cut.team_size;
    const uint team = (uint)get_local_id(0) / cut.team_size;
    for (uint turn = get_group_id(0); turn / cut.slices * cut.tile < candidates;
         turn += get_num_groups(0)) {
        const uint first = turn / cut.slices * cut.tile;
        const uint total = fetch_lists(entries, bounds, &space->found, first,
                                       min(cut.tile, candidates - first), teams, job);
        const uint column =
            (turn % cut.slices * PARTS * cut.team_size + (uint)get_local_id(0) % cut.team_size) *
            PACK;
        if (team < teams && column < job->sizes.width) {
            uint gap[PARTS]; // a part past the row repeats the first
            UNROLLED
            for (uint p = 0; p < PARTS; p++) {
                const uint along = p * cut.team_size * PACK;
                gap[p] = column + along < job->sizes.width ? along * STORED_BYTES : 0u;
            }
            sum_entries(entries, bounds[team], min(bounds[team + 1], total),
                        (__global uchar *)(job->values + column),
                        (__global uchar *)(job->sums + column), job->sizes.width * STORED_BYTES,
                        gap);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    ROLLED
    for (size_t at = get_global_id(0); at < (size_t)full_bins * job->sizes.width;
         at += get_global_size(0)) {
        job->full_sums[at] = 0;
    }
}

static inline void add_to_full_bins(LOCAL workspace *space, const list_job *job)
{
    const scatter_cut cut = job->full_cut;
    const uint end = job->counts[job->sizes.bins] > 0 ? job->sizes.count : 0u;
    for (uint turn = get_group_id(0); turn / cut.slices * cut.tile < end;
         turn += get_num_groups(0)) {
        const uint first = turn / cut.slices * cut.tile;
        const uint items = min(cut.tile, end - first);
        uint key[EACH];
        read_keys(key, job->keys + (size_t)first * job->sizes.key_words, job->sizes.key_words,
                  items, cut.slot_bits, (LOCAL uint *)space->memory, &space->found);
        UNROLLED
        for (uint i = 0; i < EACH; i++) {
            const bool full =
                i * GROUP < items && key[i] != SCATTER_NO_KEY && job->counts[key[i]] >= job->depth;
            key[i] = full ? job->slots[(size_t)(job->depth - 1) * job->sizes.bins + key[i]]
                          : SCATTER_NO_KEY;
        }
        bool has_runs;
        const uint kept = list_entries(space->memory, &space->found, key, items, job->sizes.width,
                                       cut.slot_bits, false, true, &has_runs);
        add_runs(space->memory, kept, cut.team_size, turn % cut.slices,
                 job->values + (size_t)first * job->sizes.width, job->full_sums, job->sizes.width);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

static inline void deliver_full_bins(const list_job *job)
{
    const uint packs = job->sizes.width / PACK;
    const size_t end = (size_t)job->counts[job->sizes.bins] * packs;
    for (size_t at = get_global_id(0); at < end; at += get_global_size(0)) {
        __global stored *to =
            job->sums + (size_t)job->full_keys[at / packs] * job->sizes.width + at % packs * PACK;
        pack held;
        load_pack(held, to);
        UNROLLED
        for (uint c = 0; c < PACK; c++) {
            held.at[c] = to_stored(to_number(held.at[c]) + job->full_sums[at * PACK + c]);
        }
        store_pack(to, held);
    }
}

// NOLINTBEGIN(readability-non-const-parameter): it overlooks the initialiser
#define LIST_PARAMETERS                                                                            \
    __global const uint *restrict keys, __global stored *values, __global stored *sums,            \
        const scatter_sizes sizes, const scatter_cut lists_cut, const scatter_cut full_cut,        \
        const uint depth, const uint each, __global uint *counts, __global uint *slots,            \
        __global uint *leaders, __global uint *full_keys, __global number *full_sums
#define LIST_JOB                                                                                   \
    {                                                                                              \
        keys, values, sums, sizes, lists_cut, full_cut, depth, each, counts, slots, leaders,       \
            full_keys, full_sums                                                                   \
    }

// Only the stages that use the workspace declare it: Ubuntu's PoCL 5 aborts on an unused one.
#define ALONE(stage) stage(&job)
#define IN_WORKSPACE(stage)                                                                        \
    __local workspace space;                                                                       \
    stage(&space, &job)
#define STAGE_KERNEL(stage, run)                                                                   \
    __kernel GROUP_SIZE_AND_COUNT(GROUP, 4) void scatter_##stage(LIST_PARAMETERS)                  \
    {                                                                                              \
        follow_earlier();                                                                          \
        let_next_start();                                                                          \
        const list_job job = LIST_JOB;                                                             \
        run(stage);                                                                                \
    }

STAGE_KERNEL(clear_counts, ALONE)
STAGE_KERNEL(make_lists, IN_WORKSPACE)
STAGE_KERNEL(sum_lists, IN_WORKSPACE)
STAGE_KERNEL(add_to_full_bins, IN_WORKSPACE)
STAGE_KERNEL(deliver_full_bins, ALONE)
// NOLINTEND(readability-non-const-parameter)

#ifdef HX_CUDA

// All the stages in one launch, whose groups run together.
__kernel GROUP_SIZE_AND_COUNT(GROUP, 4) void scatter_all_stages(LIST_PARAMETERS,
                                                                __global uint *word)
{
    __local workspace space;
    const list_job job = LIST_JOB;
    meeting at = {word, 0};
    clear_counts(&job);
    barrier(CLK_GLOBAL_MEM_FENCE);
    arrive(&at);
    list_items(&space, &at, &job);
    if (get_group_id(0) * each * GROUP >= sizes.count) {
        await_others(&at); // a group without items has not yet
    }
    meet(&at);
    const bool any_full = counts[sizes.bins] > 0;
    sum_lists(&space, &job);
    if (any_full) {
        meet(&at);
        add_to_full_bins(&space, &job);
        meet(&at);
        deliver_full_bins(&job);
    }
}

#endif
