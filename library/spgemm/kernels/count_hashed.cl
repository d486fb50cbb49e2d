// Counts the columns of short rows in a hash table, which beats a sort where rows are larger.
//
// A chunk has up to four rows, and a lane counts the repeated columns of each in one byte of a
// word. A key has that byte's lowest bit above a column, which must leave room for it.

#define SLOTS 1280U
#define SHARE HASHED_SHARE
#define MOST_CHUNK_PRODUCTS MOST_SHORT_PRODUCTS
#define LEAST_SHARES 8U
#define ROW_SHIFT 27U
#define BATCH 4U

#include "chunk.cl"

// A subgroup's local memory. It is 16-byte aligned.
typedef struct count_room {
    uint lasts[MOST_CHUNK_PRODUCTS / WORD_BITS];
    uint table[SLOTS];
    uint2 owners[CHUNK_ENTRIES];             // the shift of each, and its row's part of a key
    uint waiting[2 * BATCH * SUBGROUP_SIZE]; // keys that lost their first slot
} count_room;

static inline void stage_owners(const subgroup sg, const factors in, LOCAL count_room *room,
                                const sheaf rows, const chunk cut)
{
    uint passed = 0;
    uint rows_passed = 0;
    uint base = cut.entries.begin;
    do {
        const range named = named_by(in, cut, base + subgroup_lane());
        const uint last = rows.entries.end - 1 - base;
        const uint lasts = subgroup_or(sg, in_chunk(cut) && last < SUBGROUP_SIZE ? 1U << last : 0U);
        const owner found = find_owner(sg, cut, named, room->lasts, &passed);
        if (found.number != NONE) {
            room->owners[found.number] = make_uint2(
                found.shift,
                (rows_passed + popcount(lasts & subgroup_lanes_before())) * 8 << ROW_SHIFT);
        }
        rows_passed += popcount(lasts);
        base += SUBGROUP_SIZE;
    } while (base < cut.entries.end);
    subgroup_sync(sg);
}

static inline uint home_of(const uint key)
{
    const uint mixed = key * 0x9e3779b1U;
    return mul_hi((mixed ^ mixed >> 15) * 0x85ebca6bU, SLOTS);
}

static inline uint repeat_of(const uint key)
{
    return 1U << (key >> ROW_SHIFT);
}

// The sum of one byte over the lanes.
static inline uint repeats_of_row(const subgroup sg, const uint repeats, const uint row)
{
    const uint even = subgroup_sum(sg, repeats & 0xff00ffU);
    const uint odd = subgroup_sum(sg, repeats >> 8 & 0xff00ffU);
    return (row % 2 ? odd : even) >> (row & 2U) * 8 & 0xffffU;
}

// The smaller key keeps a slot and the larger moves on, as in table.cl.
static inline uint place_waiting(const subgroup sg, LOCAL count_room *room, const uint count)
{
    uint repeats = 0;
    subgroup_sync(sg);
#pragma unroll 1
    for (uint base = 0; base < count; base += SUBGROUP_SIZE) {
        uint key = base + subgroup_lane() < count ? room->waiting[base + subgroup_lane()] : NONE;
        uint slot = home_of(key);
        while (key != NONE) {
            slot = slot == 0 ? SLOTS - 1 : slot - 1;
            const uint seen = atomic_min(room->table + slot, key);
            repeats += seen == key ? repeat_of(key) : 0U;
            key = seen == key ? NONE : max(key, seen);
        }
        subgroup_sync(sg);
    }
    return repeats;
}

// Each product tries one slot. The few keys that must go on do so together, or every product would
// wait for the longest search in its subgroup. Lanes past the end have the key NONE, which changes
// no slot.
static inline uint find_repeats(const subgroup sg, const factors in, LOCAL count_room *room,
                                const uint products)
{
    uint passed = 0;
    uint repeats = 0;
    uint waiting = 0;
#pragma unroll 1
    for (uint step = 0; step * SUBGROUP_SIZE < products; step += BATCH) {
        const uint first = step * SUBGROUP_SIZE + subgroup_lane();
        uint keys[BATCH];
        uint seen[BATCH];
#pragma unroll
        for (uint i = 0; i < BATCH; i++) {
            const uint2 own = room->owners[next_owner(room->lasts + step, i, &passed)];
            keys[i] = in.b_columns[min(first + i * SUBGROUP_SIZE, products - 1) + own.x] + own.y;
        }
#pragma unroll
        for (uint i = 0; i < BATCH; i++) {
            const bool inside = first + i * SUBGROUP_SIZE < products;
            const uint slot = inside ? home_of(keys[i]) : subgroup_lane();
            seen[i] = atomic_min(room->table + slot, inside ? keys[i] : NONE);
            seen[i] = inside ? seen[i] : NONE;
        }
#pragma unroll
        for (uint i = 0; i < BATCH; i++) {
            const bool lost = (seen[i] != NONE) & (seen[i] != keys[i]);
            const uint losers = subgroup_ballot(sg, lost);
            if (lost) {
                room->waiting[waiting + popcount(losers & subgroup_lanes_before())] =
                    max(keys[i], seen[i]);
            }
            waiting += popcount(losers);
            repeats += seen[i] == keys[i] ? repeat_of(keys[i]) : 0U;
        }
        if (waiting > BATCH * SUBGROUP_SIZE || (step + BATCH) * SUBGROUP_SIZE >= products) {
            repeats += place_waiting(sg, room, waiting);
            waiting = 0;
        }
    }
    return repeats;
}

static inline uint count_chunks(const subgroup sg, const factors in, LOCAL count_room *room,
                                const sheaf all_rows)
{
    sheaf rows = all_rows;
    const uint lane = subgroup_lane();
    uint count = 0;
    WHILE_TOGETHER (rows.waiting != 0) {
        const chunk cut = cut_chunk(sg, &rows);
#pragma unroll
        for (uint quad = 0; quad < SLOTS / 4; quad += SUBGROUP_SIZE) {
            ((LOCAL uint4 *)room->table)[quad + lane] = make_uint4(NONE, NONE, NONE, NONE);
        }
        room->lasts[lane] = 0;
        subgroup_sync(sg);
        stage_owners(sg, in, room, rows, cut);
        const uint repeats = repeats_of_row(sg, find_repeats(sg, in, room, chunk_products(cut)),
                                            popcount(cut.rows & subgroup_lanes_before()));
        count = in_chunk(cut) ? (rows.own & 0xffffU) - repeats : count;
    }
    return count;
}
