// The statistics of a sheaf's rows: their products, and what chooses a long row's kernel.
//
// The rows' entries are cut into shares, and each lane takes a share in turn, so that the subgroup
// waits for memory once for many rows.

#define SHARE_ENTRIES 4U
// The entries that are read of a row that is too long to read whole.
#define SAMPLE_ENTRIES 64U
// Shorter rows are too cheap for a run to save anything.
#define REPEAT_LEAST_LENGTH 4U

// What is wanted of a row.
#define FIND_PRODUCTS 1U
#define FIND_WINDOW 2U
#define FIND_REPEAT 4U
#define FIND_COMPARED 8U // it was, whatever came of that

// In local memory, with an element for each row.
typedef struct survey {
    uint share_ends[SUBGROUP_SIZE];
    uint begins[SUBGROUP_SIZE];
    uint lengths[SUBGROUP_SIZE];
    uint wanted[SUBGROUP_SIZE];
    uint products[SUBGROUP_SIZE];
    uint longest[SUBGROUP_SIZE]; // row of B
    uint low[SUBGROUP_SIZE];     // column
    uint high[SUBGROUP_SIZE];
} survey;

typedef struct findings {
    uint found; // what was wanted, less FIND_REPEAT if the row differs from the one before
    uint products;
    uint longest;
    uint low;
    uint high;
} findings;

// Whether a row has the length and the ends of the one before it.
static inline bool resembles_previous(__global const uint *starts, __global const uint *columns,
                                      const uint row, const range own)
{
    const uint length = own.end - own.begin;
    return row % RUN_FENCE != 0 && length >= REPEAT_LEAST_LENGTH &&
           own.begin - starts[row - 1] == length &&
           ((columns[own.begin] ^ columns[own.begin - length]) |
            (columns[own.end - 1] ^ columns[own.begin - 1])) == 0;
}

static inline uint entries_read(const uint length, const uint exact_length)
{
    return length <= exact_length ? length : SAMPLE_ENTRIES;
}

static inline void survey_share(const factors in, LOCAL survey *rows, const uint share,
                                const uint exact_length, uint *differing)
{
    uint row = 0;
#pragma unroll
    for (uint step = SUBGROUP_SIZE / 2; step != 0; step /= 2) {
        row += rows->share_ends[row + step - 1] <= share ? step : 0U;
    }
    const uint length = rows->lengths[row];
    const uint wanted = rows->wanted[row];
    const uint read = entries_read(length, exact_length);
    const uint stride = read == length ? 1U : length / SAMPLE_ENTRIES;
    const uint shares = (read + SHARE_ENTRIES - 1) / SHARE_ENTRIES;
    const uint first = share + shares - rows->share_ends[row];
    uint b_rows[SHARE_ENTRIES];
    uint differences = 0;
#pragma unroll
    for (uint i = 0; i < SHARE_ENTRIES; i++) {
        const uint entry = rows->begins[row] + (first + i * shares) * stride;
        const bool inside = first + i * shares < read;
        b_rows[i] = inside ? in.a_columns[entry] : NONE;
        differences |=
            inside && (wanted & FIND_REPEAT) ? b_rows[i] ^ in.a_columns[entry - length] : 0U;
    }
    range named[SHARE_ENTRIES];
#pragma unroll
    for (uint i = 0; i < SHARE_ENTRIES; i++) {
        const range none = {0, 0};
        named[i] = b_rows[i] != NONE && (wanted & FIND_PRODUCTS) ? row_range(in.b_starts, b_rows[i])
                                                                 : none;
    }
    findings own = {0, 0, 0, NONE, 0};
#pragma unroll
    for (uint i = 0; i < SHARE_ENTRIES; i++) {
        const uint count = named[i].end - named[i].begin;
        const bool spans = count != 0 && (wanted & FIND_WINDOW);
        own.products += count;
        own.longest = max(own.longest, count);
        own.low = min(own.low, spans ? in.b_columns[named[i].begin] : NONE);
        own.high = max(own.high, spans ? in.b_columns[named[i].end - 1] : 0U);
    }
    *differing |= differences != 0 ? 1U << row : 0U;
    if (own.products != 0) {
        atomic_add(rows->products + row, own.products);
    }
    if (wanted & FIND_WINDOW) {
        atomic_max(rows->longest + row, own.longest);
        atomic_min(rows->low + row, own.low);
        atomic_max(rows->high + row, own.high);
    }
}

static inline findings survey_rows(const subgroup sg, const factors in, LOCAL survey *rows,
                                   const range row, const uint wanted, const uint exact_length)
{
    const uint lane = subgroup_lane();
    const uint read = wanted != 0 ? entries_read(row.end - row.begin, exact_length) : 0U;
    const uint through = subgroup_scan(sg, (read + SHARE_ENTRIES - 1) / SHARE_ENTRIES);
    rows->share_ends[lane] = through;
    rows->begins[lane] = row.begin;
    rows->lengths[lane] = row.end - row.begin;
    rows->wanted[lane] = wanted;
    rows->products[lane] = rows->longest[lane] = rows->high[lane] = 0;
    rows->low[lane] = NONE;
    subgroup_sync(sg);
    uint differing = 0;
#pragma unroll 1
    for (uint share = lane; share < rows->share_ends[SUBGROUP_SIZE - 1]; share += SUBGROUP_SIZE) {
        survey_share(in, rows, share, exact_length, &differing);
    }
    subgroup_sync(sg);
    const findings own = {subgroup_or(sg, differing) >> lane & 1U ? wanted & ~FIND_REPEAT : wanted,
                          rows->products[lane], rows->longest[lane], rows->low[lane],
                          rows->high[lane]};
    subgroup_sync(sg);
    return own;
}

static inline uint splice_level(const uint products, const uint longest)
{
    const uint rest = products - longest;
    if (longest <= SPLICE_LEAST || rest > longest / 2 || rest > SPLICE_REST(3U)) {
        return 0;
    }
    return rest > SPLICE_REST(2U) ? 3U : rest > SPLICE_REST(1U) ? 2U : 1U;
}

static inline row_facts facts_of(const findings row, const uint length, const uint exact_length,
                                 const uint cols)
{
    const uint first_word = row.low / WORD_BITS;
    const row_facts exact = {{row.products, first_word, row.high / WORD_BITS - first_word + 1},
                             length,
                             0,
                             0,
                             splice_level(row.products, row.longest)};
    const ulong guess =
        clamp((ulong)row.products * (length / SAMPLE_ENTRIES), (ulong)length, (ulong)INT_MAX);
    const row_facts sampled = {{(uint)guess, 0, (cols - 1) / WORD_BITS + 1}, length, 0, 0, 0};
    return length <= exact_length ? exact : sampled;
}
