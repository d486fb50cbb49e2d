// A chunk is consecutive short rows of a sheaf, whose products a subgroup lays end to end, so that
// neighbouring lanes load neighbouring entries of B. It has 32 shares of SHARE products, and at
// most MOST_CHUNK_PRODUCTS in all. Each row takes at least LEAST_SHARES whole shares, or the whole
// chunk.

typedef struct sheaf {
    range entries;
    uint own;     // the row's shares << 16 | its products
    uint through; // the sum of that up to and including the row
    uint waiting; // a mask of the rows that have products, and no chunk yet
} sheaf;

typedef struct chunk {
    uint rows; // a mask
    range entries;
    uint all;     // shares << 16 | products
    uint through; // the same, up to and including this lane's row
} chunk;

// A row that is not `taken` asks for more shares than there are, and so ends the chunk before it.
static inline sheaf sheaf_of(const subgroup sg, const range entries, const uint products,
                             const bool taken)
{
    const uint shares =
        products != 0 ? clamp((products + SHARE - 1) / SHARE, LEAST_SHARES, SUBGROUP_SIZE) : 0U;
    sheaf rows;
    rows.entries = entries;
    rows.own = taken || products == 0 ? shares << 16 | products : (SUBGROUP_SIZE + 1) << 16;
    rows.through = subgroup_scan(sg, rows.own);
    rows.waiting = subgroup_ballot(sg, taken && products != 0);
    return rows;
}

static inline chunk cut_chunk(const subgroup sg, sheaf *rows)
{
    const uint first = lowest_bit(rows->waiting);
    chunk cut;
    cut.through = rows->through - subgroup_shuffle(sg, rows->through - rows->own, first);
    cut.entries.begin = subgroup_shuffle(sg, rows->entries.begin, first);
    const bool fits = cut.through >> 16 <= SUBGROUP_SIZE &&
                      rows->entries.end - cut.entries.begin <= CHUNK_ENTRIES &&
                      (cut.through & 0xffffU) <= MOST_CHUNK_PRODUCTS;
    cut.rows = subgroup_ballot(sg, fits) & rows->waiting;
    rows->waiting &= ~cut.rows;
    cut.entries.end = subgroup_shuffle(sg, rows->entries.end, highest_bit(cut.rows));
    cut.all = subgroup_shuffle(sg, cut.through, highest_bit(cut.rows));
    if (MAY_IDLE && cut.rows == 0) {
        cut.entries.end = cut.all = 0;
    }
    return cut;
}

static inline uint chunk_products(const chunk cut)
{
    return cut.all & 0xffffU;
}

static inline bool in_chunk(const chunk cut)
{
    return cut.rows >> subgroup_lane() & 1U;
}

// An owner is an entry of A that has products.
typedef struct owner {
    uint number; // or NONE for another entry
    uint shift;  // from a product's number to its index in B
} owner;

static inline range named_by(const factors in, const chunk cut, const uint entry)
{
    const range none = {0, 0};
    return entry < cut.entries.end ? row_range(in.b_starts, in.a_columns[entry]) : none;
}

// `lasts` has a bit for each product, and starts clear. This sets it where an owner ends and
// another follows. `passed` is the owners << 16 | the products so far.
static inline owner find_owner(const subgroup sg, const chunk cut, const range named,
                               LOCAL uint *lasts, uint *passed)
{
    const uint length = named.end - named.begin;
    const uint through = *passed + subgroup_scan(sg, length != 0 ? 1U << 16 | length : 0U);
    const uint end = through & 0xffffU;
    *passed = subgroup_shuffle(sg, through, SUBGROUP_SIZE - 1);
    if (length != 0 && end != chunk_products(cut)) {
        atomic_or(lasts + (end - 1) / WORD_BITS, 1U << (end - 1) % WORD_BITS);
    }
    const owner found = {length != 0 ? (through >> 16) - 1 : NONE, named.end - end};
    return found;
}

// The owner of this lane's product among the 32 that word `i` of `lasts` stands for, which is
// 16-byte aligned. `passed` counts the owners that have ended.
static inline uint next_owner(LOCAL const uint *lasts, const uint i, uint *passed)
{
    const uint4 quad = ((LOCAL const uint4 *)lasts)[i / 4];
    const uint word = i % 4 == 0 ? quad.x : i % 4 == 1 ? quad.y : i % 4 == 2 ? quad.z : quad.w;
    const uint number = *passed + popcount(word & subgroup_lanes_before());
    *passed += popcount(word);
    return number;
}
