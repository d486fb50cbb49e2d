// `esc`: expansion in tiles of equally many products, and a sort of each row alone. Rows that fit a
// tile stay in local memory (esc_packs.cl); longer ones use the segmented sort (esc_long_rows.cl).
#include "esc.h"
#include "esc_chunks.h"

enum {
    TILE_ROWS = ESC_GROUP_SIZE,
    MAX_ROUNDS = 15,              // so that run starts take no more room than the sort's counters
    COUNTER_BYTES = 32,           // of the sort, for each work item
    FIXED_BYTES = 1280,           // the rest of tile_memory that does not grow with the tile
    OUTSIDE_BYTES = 1280,         // local memory beside tile_memory: the kernel's and the driver's
    LEAST_LOCAL_BYTES = 32 << 10, // that OpenCL promises
    LARGE_LOCAL_BYTES = 160 << 10,
};

typedef struct tile_shape {
    uint32_t group_size;
    uint32_t products;
    size_t bytes;
} tile_shape;

typedef struct balanced {
    esc_chunker chunker;
    tile_shape tile;
    hx_sort *sort;
    hx_kernel *pack_rows;
    hx_kernel *compute_packs;
    hx_kernel *compress_packs;
    hx_kernel *analyse_long_rows;
    hx_kernel *expand_slices;
    hx_kernel *count_slices;
    hx_kernel *compress_slices;
    hx_kernel *compress_carries;
} balanced;

// What the analysis tells the host.
typedef struct row_summary {
    uint32_t packs;
    uint32_t packed_products;
    uint32_t long_rows;
    uint32_t widest; // the most columns that a long row spans
} row_summary;

// One chunk's work in progress.
typedef struct workspace {
    const balanced *method;
    const esc_chunk *chunk;
    device_csr c; // `starts` first holds each row's entries
    row_summary summary;
    hx_buffer *device_summary;

    hx_buffer *packs;
    hx_pairs staged; // the packs' columns and values

    hx_buffer *long_rows;
    hx_buffer *segment_starts; // first each long row's products
    hx_buffer *lowest_columns;
    uint32_t slice_count;
    hx_buffer *slices;
    hx_buffer *slice_entries; // later, the entries before each slice
    hx_pairs sorted;
} workspace;

// The largest tile that fits; where local memory is large, two fit, to hide each other's barriers.
static tile_shape tile_for(const hx_device_info *info, size_t value_bytes)
{
    const bool large = info->gpu && info->local_bytes >= LARGE_LOCAL_BYTES;
    const size_t offered = info->gpu ? info->local_bytes : LEAST_LOCAL_BYTES;
    const uint32_t group_size = large ? 512 : 256;
    // A slot has a value, a key, a place in the order, a mark and its share of the marks' counts.
    const size_t round_bytes =
        group_size * (value_bytes + sizeof(uint32_t) + sizeof(uint16_t)) + group_size / 4;
    const size_t fixed_bytes = (size_t)group_size * COUNTER_BYTES + FIXED_BYTES;
    size_t rounds = ((large ? offered / 2 : offered) - OUTSIDE_BYTES - fixed_bytes) / round_bytes;
    rounds = rounds < MAX_ROUNDS ? rounds : MAX_ROUNDS;
    return (tile_shape){
        .group_size = group_size,
        .products = group_size * (uint32_t)rounds,
        .bytes = fixed_bytes + rounds * round_bytes,
    };
}

void *spgemm_esc_new(hx_arena *arena, hx_device *device, bool f64, uint32_t chunk_products)
{
    const size_t value_bytes = f64 ? sizeof(double) : sizeof(float);
    // Two copies for the sort, and a word for its counters.
    const size_t product_bytes = 2 * (sizeof(uint32_t) + value_bytes) + sizeof(uint32_t);
    const tile_shape tile = tile_for(hx_device_describe(device), value_bytes);
    hx_program *program = hx_program_load(device, "cases/spgemm/kernels/esc_balanced.cl",
                                          "REAL=%s GROUP=%u ROUNDS=%u TILE_ROWS=%d TILE_BYTES=%zu",
                                          f64 ? "double" : "float", tile.group_size,
                                          tile.products / tile.group_size, TILE_ROWS, tile.bytes);
    balanced *method = hx_alloc(arena, 1, sizeof *method);
    *method = (balanced){
        .chunker = spgemm_esc_chunker(arena, device, value_bytes, product_bytes, chunk_products),
        .tile = tile,
        .sort = hx_sort_new(arena, device, sizeof(uint32_t), value_bytes),
        .pack_rows = hx_program_kernel(program, "analyse_pack_rows"),
        .compute_packs = hx_program_kernel(program, "compute_packs"),
        .compress_packs = hx_program_kernel(program, "compress_packs"),
        .analyse_long_rows = hx_program_kernel(program, "analyse_long_rows"),
        .expand_slices = hx_program_kernel(program, "expand_slices"),
        .count_slices = hx_program_kernel(program, "count_slices"),
        .compress_slices = hx_program_kernel(program, "compress_slices"),
        .compress_carries = hx_program_kernel(program, "compress_carries"),
    };
    return method;
}

static hx_buffer *words(const workspace *work, size_t count)
{
    return spgemm_esc_words(&work->method->chunker, count);
}

static hx_buffer *reals(const workspace *work, size_t count)
{
    const esc_chunker *chunker = &work->method->chunker;
    return hx_buffer_scratch(chunker->device, count * chunker->value_bytes);
}

static void read_summary(workspace *work)
{
    hx_buffer_read(work->device_summary, 0, &work->summary, sizeof work->summary);
}

static void pack_rows(workspace *work)
{
    const esc_chunk *chunk = work->chunk;
    const size_t most_long_rows = chunk->products / work->method->tile.products;
    // A pack's rows and columns share a 32-bit key.
    const uint64_t rows_in_key = UINT64_C(1) << (32 - esc_index_bits(chunk->b->cols));
    work->device_summary = words(work, sizeof(row_summary) / sizeof(uint32_t));
    work->packs = words(work, 4 * (size_t)chunk->rows);
    work->long_rows = words(work, most_long_rows);
    work->segment_starts = words(work, most_long_rows + 1);
    hx_buffer_clear(work->device_summary);
    HX_LAUNCH(work->method->pack_rows, hx_shape_cover(chunk->rows, TILE_ROWS),
              hx_arg_buffer(work->device_summary), hx_arg_buffer(work->packs),
              hx_arg_buffer(work->long_rows), hx_arg_buffer(work->segment_starts),
              hx_arg_buffer(work->c.starts), hx_arg_buffer(chunk->row_products),
              hx_arg_u32(chunk->first_row), hx_arg_u32(chunk->rows),
              hx_arg_u32(rows_in_key < TILE_ROWS ? (uint32_t)rows_in_key : TILE_ROWS));
    read_summary(work);
}

static void compute_packs(workspace *work)
{
    const balanced *method = work->method;
    const esc_chunk *chunk = work->chunk;
    const device_csr *a = chunk->a;
    const device_csr *b = chunk->b;
    work->staged.keys = words(work, work->summary.packed_products);
    work->staged.values = reals(work, work->summary.packed_products);
    HX_LAUNCH(method->compute_packs, hx_shape_groups(work->summary.packs, method->tile.group_size),
              hx_arg_buffer(work->staged.keys), hx_arg_buffer(work->staged.values),
              hx_arg_buffer(work->c.starts), hx_arg_buffer(work->packs),
              hx_arg_u32(chunk->first_row), hx_arg_buffer(chunk->offsets), hx_arg_buffer(a->starts),
              hx_arg_buffer(a->columns), hx_arg_buffer(a->values), hx_arg_buffer(b->starts),
              hx_arg_buffer(b->columns), hx_arg_buffer(b->values),
              hx_arg_local(method->tile.bytes));
}

static void compress_packs(const workspace *work)
{
    HX_LAUNCH(work->method->compress_packs, hx_shape_groups(work->summary.packs, ESC_GROUP_SIZE),
              hx_arg_buffer(work->c.columns), hx_arg_buffer(work->c.values),
              hx_arg_buffer(work->c.starts), hx_arg_buffer(work->packs),
              hx_arg_buffer(work->staged.keys), hx_arg_buffer(work->staged.values));
    spgemm_esc_release(work->staged);
}

static uint32_t long_products(const workspace *work)
{
    return work->chunk->products - work->summary.packed_products;
}

static void slice_long_rows(workspace *work)
{
    const balanced *method = work->method;
    const esc_chunk *chunk = work->chunk;
    const uint32_t segments = work->summary.long_rows;
    work->slice_count = long_products(work) / method->tile.products + segments;
    work->slices = words(work, 4 * (size_t)work->slice_count);
    work->lowest_columns = words(work, segments);
    hx_scan_run(method->chunker.scan, work->segment_starts, work->segment_starts, segments);
    HX_LAUNCH(method->analyse_long_rows, hx_shape_groups(segments, ESC_GROUP_SIZE),
              hx_arg_buffer(work->device_summary), hx_arg_buffer(work->slices),
              hx_arg_buffer(work->lowest_columns), hx_arg_buffer(work->long_rows),
              hx_arg_buffer(work->segment_starts), hx_arg_u32(chunk->first_row),
              hx_arg_buffer(chunk->offsets), hx_arg_buffer(chunk->a->starts),
              hx_arg_buffer(chunk->a->columns), hx_arg_buffer(chunk->b->starts),
              hx_arg_buffer(chunk->b->columns));
    read_summary(work);
}

static void sort_long_rows(workspace *work)
{
    const balanced *method = work->method;
    const esc_chunk *chunk = work->chunk;
    const device_csr *a = chunk->a;
    const device_csr *b = chunk->b;
    const uint32_t count = long_products(work);
    const hx_sort_job job = {
        .input = {.keys = words(work, count), .values = reals(work, count)},
        .count = count,
        .bits = esc_index_bits(work->summary.widest),
        .segments = work->summary.long_rows,
        .segment_starts = work->segment_starts,
    };
    HX_LAUNCH(method->expand_slices, hx_shape_groups(work->slice_count, method->tile.group_size),
              hx_arg_buffer(job.input.keys), hx_arg_buffer(job.input.values),
              hx_arg_buffer(work->slices), hx_arg_buffer(work->lowest_columns),
              hx_arg_buffer(work->long_rows), hx_arg_buffer(work->segment_starts),
              hx_arg_u32(chunk->first_row), hx_arg_buffer(chunk->offsets), hx_arg_buffer(a->starts),
              hx_arg_buffer(a->columns), hx_arg_buffer(a->values), hx_arg_buffer(b->starts),
              hx_arg_buffer(b->columns), hx_arg_buffer(b->values),
              hx_arg_local(method->tile.bytes));
    work->sorted = spgemm_esc_sort(method->sort, &job);
}

static void count_long_rows(workspace *work)
{
    const balanced *method = work->method;
    work->slice_entries = words(work, (size_t)work->slice_count + 1);
    HX_LAUNCH(method->count_slices, hx_shape_groups(work->slice_count, ESC_GROUP_SIZE),
              hx_arg_buffer(work->slice_entries), hx_arg_buffer(work->c.starts),
              hx_arg_buffer(work->sorted.keys), hx_arg_buffer(work->slices),
              hx_arg_buffer(work->long_rows), hx_arg_buffer(work->segment_starts));
    hx_scan_run(method->chunker.scan, work->slice_entries, work->slice_entries, work->slice_count);
}

static void compress_long_rows(const workspace *work)
{
    const balanced *method = work->method;
    hx_buffer *carries = reals(work, work->slice_count);
    HX_LAUNCH(method->compress_slices, hx_shape_groups(work->slice_count, method->tile.group_size),
              hx_arg_buffer(work->c.columns), hx_arg_buffer(work->c.values), hx_arg_buffer(carries),
              hx_arg_buffer(work->c.starts), hx_arg_buffer(work->slice_entries),
              hx_arg_buffer(work->sorted.keys), hx_arg_buffer(work->sorted.values),
              hx_arg_buffer(work->slices), hx_arg_buffer(work->lowest_columns),
              hx_arg_buffer(work->long_rows), hx_arg_buffer(work->segment_starts),
              hx_arg_local(method->tile.bytes));
    HX_LAUNCH(method->compress_carries, hx_shape_cover(work->slice_count, ESC_GROUP_SIZE),
              hx_arg_buffer(work->c.values), hx_arg_buffer(carries), hx_arg_buffer(work->c.starts),
              hx_arg_buffer(work->slice_entries), hx_arg_buffer(work->sorted.keys),
              hx_arg_buffer(work->slices), hx_arg_u32(work->slice_count),
              hx_arg_buffer(work->long_rows), hx_arg_buffer(work->segment_starts));
    hx_buffer_release(carries);
    hx_buffer_release(work->slice_entries);
    hx_buffer_release(work->slices);
    hx_buffer_release(work->lowest_columns);
    spgemm_esc_release(work->sorted);
}

static device_csr multiply_chunk(const void *state, const esc_chunk *chunk)
{
    const balanced *method = state;
    workspace work = {
        .method = method,
        .chunk = chunk,
        .c = {.rows = chunk->rows, .cols = chunk->b->cols},
    };
    work.c.starts = words(&work, (size_t)chunk->rows + 1);
    pack_rows(&work);
    if (work.summary.long_rows > 0) {
        slice_long_rows(&work);
        sort_long_rows(&work);
        count_long_rows(&work);
    }
    compute_packs(&work);

    hx_scan_run(method->chunker.scan, work.c.starts, work.c.starts, chunk->rows);
    spgemm_esc_allocate(&method->chunker, &work.c,
                        spgemm_esc_read_word(work.c.starts, chunk->rows));
    compress_packs(&work);
    if (work.summary.long_rows > 0) {
        compress_long_rows(&work);
    }
    hx_buffer_release(work.device_summary);
    hx_buffer_release(work.packs);
    hx_buffer_release(work.long_rows);
    hx_buffer_release(work.segment_starts);
    return work.c;
}

static device_csr multiply(void *state, const device_csr *a, const device_csr *b)
{
    const balanced *method = state;
    return spgemm_esc_in_chunks(&method->chunker, multiply_chunk, method, a, b);
}

static void *setup(hx_trial *trial, bool f64)
{
    return spgemm_esc_new(hx_trial_arena(trial), hx_trial_device(trial), f64, 0);
}

const spgemm_method spgemm_esc = {.setup = setup, .multiply = multiply};
