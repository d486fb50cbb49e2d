// Lists a chunk's products in local memory, and sorts each row's in registers, a share to a lane.
//
// A key is a column above the product's place in the chunk. Counting has no PLACE_BITS, and no
// values.

#include "network.cl"

#define SHARE KEYS
#define LEAST_SHARES 1U
#define CHUNK_PRODUCTS (KEYS * SUBGROUP_SIZE)
#define PLACE_MASK ((1U << PLACE_BITS) - 1)
#define WEIGHTED (PLACE_BITS != 0)
#define MOST_CHUNK_PRODUCTS (WEIGHTED ? 1U << PLACE_BITS : CHUNK_PRODUCTS)
// The loads from B that a lane has in flight.
#define LOADS 8U

#include "chunk.cl"

// A subgroup's local memory.
typedef struct stage {
    LOCAL uint *lasts;
    LOCAL uint *shifts;   // of each owner
    LOCAL REAL *weights;  // and its value
    LOCAL uint *rows;     // at the first lane of each crew: its row's products
    LOCAL uint *columns;  // of each product
    LOCAL REAL *products; // and its value
} stage;

// The row whose keys a lane holds.
typedef struct key_lane {
    range row; // its products
    crew us;
} key_lane;

static inline uint lanes_through(void)
{
    return subgroup_lanes_before() << 1 | 1U;
}

// It also clears `lasts`.
static inline key_lane form_crews(const subgroup sg, const stage staged, const sheaf rows,
                                  const chunk cut)
{
    const uint lane = subgroup_lane();
    const uint before = cut.through - rows.own;
    if (in_chunk(cut)) {
        staged.rows[before >> 16] = cut.through << 16 | (before & 0xffffU);
    }
    if (lane < KEYS) {
        staged.lasts[lane] = 0;
    }
    const uint heads = subgroup_or(sg, in_chunk(cut) ? 1U << (before >> 16) : 0U);
    subgroup_sync(sg);
    const bool busy = lane < cut.all >> 16;
    const uint head = highest_bit(heads & lanes_through());
    const uint row = busy ? staged.rows[head] : 0U;
    key_lane own;
    own.row.begin = row & 0xffffU;
    own.row.end = row >> 16;
    own.us.rank = busy ? lane - head : 0U;
    own.us.size = (own.row.end - own.row.begin + KEYS - 1) / KEYS;
    own.us.ones = MAY_IDLE ? NONE : subgroup_ballot(sg, own.row.begin <= own.row.end);
    return own;
}

static inline void stage_owners(const subgroup sg, const factors in, const stage staged,
                                const chunk cut)
{
    uint passed = 0;
    uint base = cut.entries.begin;
    do {
        range named[2];
        REAL weights[2];
#pragma unroll
        for (uint i = 0; i < 2; i++) {
            const uint entry = base + i * SUBGROUP_SIZE + subgroup_lane();
            weights[i] = WEIGHTED && entry < cut.entries.end ? in.a_values[entry] : (REAL)0;
            named[i] = named_by(in, cut, entry);
        }
#pragma unroll
        for (uint i = 0; i < 2; i++) {
            if (!MAY_IDLE && i != 0 && base >= cut.entries.end) {
                break;
            }
            const owner found = find_owner(sg, cut, named[i], staged.lasts, &passed);
            base += SUBGROUP_SIZE;
            if (found.number != NONE) {
                staged.shifts[found.number] = found.shift;
            }
            if (found.number != NONE && WEIGHTED) {
                staged.weights[found.number] = weights[i];
            }
        }
    } while (base < cut.entries.end);
    subgroup_sync(sg);
}

// `loads` is a constant multiple of 4. Lanes past the end repeat the last product, which costs less
// than leaving them out.
static inline __attribute__((always_inline)) void list_batch(const factors in, const stage staged,
                                                             const chunk cut, const uint step,
                                                             const uint loads, uint *passed)
{
    const uint first = step * SUBGROUP_SIZE + subgroup_lane();
    uint owners[LOADS];
    uint columns[LOADS];
    REAL values[LOADS];
#pragma unroll
    for (uint i = 0; i < loads; i++) {
        owners[i] = next_owner(staged.lasts + step, i, passed);
        const uint at =
            min(first + i * SUBGROUP_SIZE, chunk_products(cut) - 1) + staged.shifts[owners[i]];
        columns[i] = in.b_columns[at];
        values[i] = WEIGHTED ? in.b_values[at] : (REAL)0;
    }
#pragma unroll
    for (uint i = 0; i < loads; i++) {
        (staged.columns + first)[i * SUBGROUP_SIZE] = columns[i];
        if (WEIGHTED) {
            (staged.products + first)[i * SUBGROUP_SIZE] = staged.weights[owners[i]] * values[i];
        }
    }
}

// Lists a chunk's products, and sorts each row's keys. A lane fills up with NONE.
static inline __attribute__((always_inline)) void sort_chunk(const subgroup sg, const factors in,
                                                             const stage staged, const chunk cut,
                                                             const key_lane own, uint keys[KEYS])
{
    stage_owners(sg, in, staged, cut);
    uint passed = 0;
    uint step = 0;
#pragma unroll 1
    for (; (step + LOADS / 2) * SUBGROUP_SIZE < chunk_products(cut); step += LOADS) {
        list_batch(in, staged, cut, step, LOADS, &passed);
    }
    if (step * SUBGROUP_SIZE < chunk_products(cut)) {
        list_batch(in, staged, cut, step, LOADS / 2, &passed);
    }
    subgroup_sync(sg);
    uint place = own.row.begin + own.us.rank;
#pragma unroll
    for (uint i = 0; i < KEYS; i++, place += own.us.size) {
        const uint key = (staged.columns[place] << PLACE_BITS) + (WEIGHTED ? place : 0U);
        keys[i] = place < own.row.end ? key : NONE;
    }
    sort_keys(sg, own.us, keys);
}

// A mask of the sorted keys that are the last of their column. No column is that of NONE.
static inline __attribute__((always_inline)) uint column_ends(const subgroup sg, const key_lane own,
                                                              const uint keys[KEYS])
{
    const uint beside = subgroup_shuffle(sg, keys[0], subgroup_lane() + 1);
    const uint after = own.us.rank + 1 < own.us.size ? beside : NONE;
    uint ends = 0;
#pragma unroll
    for (uint i = 0; i < KEYS; i++) {
        if ((keys[i] ^ (i + 1 < KEYS ? keys[(i + 1) % KEYS] : after)) >= 1U << PLACE_BITS) {
            ends |= 1U << i;
        }
    }
    return ends;
}
