// Fits the bins to a device, and turns a census of the rows into launches.
#include "pass.h"

enum {
    // Emulated subgroups cost a compilation for each group size and gain nothing from it.
    PORTABLE_TEAM = 64,
    // Teams of one subgroup share a group, since a multiprocessor holds few groups.
    SUBGROUP_TEAMS = 2,
    // About the work items that a multiprocessor holds.
    RESIDENT_ITEMS = 1536,
    // Those that its registers allow the sparse kernels.
    SPARSE_ITEMS = 1024,
    // Tiles pay where bitmaps take so many products for each entry of B.
    TILE_USES = 8,
    // The launches of a pass that repay lanes which are not cheap.
    LEAST_OVERLAPPED = 3,
    // The kernels' own arrays.
    RESERVED_LOCAL_BYTES = 512,
    // A team spends no more than about a quarter of local memory on staging.
    LOCAL_BYTES_PER_ITEM = 64,
};

// The sizes of declared arrays: four groups to one fit a multiprocessor that takes the last.
static const uint16_t declared_kib[] = {55, 74, 112, 226};

typedef struct launch {
    uint32_t bin;    // whose kernel and rule serve
    uint32_t first;  // in the list of rows
    bin_tally tally; // of all the bins that it covers
} launch;

static uint32_t teams_in_group(const auto_bin *bin)
{
    return bin->team == HX_SUBGROUP_SIZE ? SUBGROUP_TEAMS : 1;
}

static uint32_t team_local_bytes(const auto_pass *pass, const auto_bin *bin)
{
    return (pass->local_bytes - RESERVED_LOCAL_BYTES) / teams_in_group(bin);
}

static team_room room_for(const auto_pass *pass, const auto_bin *bin, const bin_tally *largest)
{
    return spgemm_auto_room(pass->stage, bin, largest, pass->real_bytes,
                            team_local_bytes(pass, bin));
}

static bool fits(const auto_pass *pass, const auto_bin *bin, const bin_tally *largest)
{
    return room_for(pass, bin, largest).bytes <= team_local_bytes(pass, bin);
}

static uint32_t team_on(const hx_device_info *device, uint32_t team)
{
    if (!device->native_subgroups) {
        return PORTABLE_TEAM;
    }
    while (team > device->max_group_size || team > device->local_bytes / LOCAL_BYTES_PER_ITEM) {
        team /= 2;
    }
    return team;
}

typedef union kernel_choice {
    struct {
        uint8_t family;
        uint8_t stage;
        uint8_t f64;
        uint8_t run_rows;
        uint16_t team;
        uint16_t declared_kib; // of local memory, or 0 for a block that is sized at launch
    };
    uint64_t variant;
} kernel_choice;

static void *compile(hx_arena *arena, hx_device *device, uint64_t variant)
{
    (void)arena;
    const kernel_choice wanted = {.variant = variant};
    static const struct {
        const char *path;
        const char *kernels[AUTO_STAGES];
        uint32_t resident; // work items on a multiprocessor, which limits their registers
    } families[] = {
        [AUTO_HASH] = {"library/spgemm/kernels/hash.cl", {"count_hash", "compute_hash"}, 1536},
        [AUTO_BITMAP] = {"library/spgemm/kernels/bitmap.cl",
                         {"count_bitmap", "compute_bitmap"},
                         2048},
        [AUTO_RUNS] = {"library/spgemm/kernels/runs.cl", {NULL, "compute_runs"}, 1280},
        [AUTO_SPARSE] = {"library/spgemm/kernels/sparse.cl",
                         {"count_sparse", "compute_sparse"},
                         SPARSE_ITEMS},
        [AUTO_WIDE_RUNS] = {"library/spgemm/kernels/runs.cl", {NULL, "compute_runs"}, 1280},
        [AUTO_SPLICE] = {"library/spgemm/kernels/splice.cl",
                         {"count_splice", "compute_splice"},
                         1024},
    };
    const auto_bin *bin = &(auto_bin){(auto_family)wanted.family, .team = wanted.team};
    const uint32_t teams = teams_in_group(bin);
    // Larger runs need more registers.
    const uint32_t resident = families[bin->family].resident - (wanted.run_rows > 1 ? 256 : 0) -
                              (wanted.run_rows > 3 ? 256 : 0);
    hx_program *program =
        hx_program_load(device, families[bin->family].path,
                        "%s TEAM=%u TEAMS=%u RESIDENT=%u DECLARED_BYTES=%u ROWS=%u WIDE=%d",
                        wanted.f64 ? "REAL=double F64" : "REAL=float", bin->team, teams,
                        resident / (bin->team * teams), wanted.declared_kib * 1024U,
                        wanted.run_rows, bin->family == AUTO_WIDE_RUNS);
    return hx_program_kernel(program, families[bin->family].kernels[wanted.stage]);
}

void spgemm_auto_pass_fit(auto_pass *pass, hx_device *device, auto_stage stage, bool f64)
{
    *pass = (auto_pass){
        .stage = stage,
        .device = hx_device_describe(device),
        .real_bytes = f64 ? sizeof(double) : sizeof(float),
    };
    const size_t most_declared = (size_t)declared_kib[HX_COUNT(declared_kib) - 1] << 10;
    const bool declares = pass->device->larger_arrays &&
                          pass->device->local_bytes < most_declared &&
                          hx_device_compiles_local(device, most_declared + RESERVED_LOCAL_BYTES);
    pass->local_bytes =
        (uint32_t)(declares ? most_declared + RESERVED_LOCAL_BYTES : pass->device->local_bytes);
    bin_rule rules[MAX_BINS] = {0};
    for (const auto_bin *wanted = spgemm_auto_bins(stage); wanted->team != 0; wanted++) {
        auto_bin bin = *wanted;
        bin.team = team_on(pass->device, bin.team);
        if (bin.rule.whole) {
            bin.rule.words = room_for(pass, &bin, &(bin_tally){.words = UINT32_MAX / 32}).words;
        }
        const bin_tally limits = {.products = bin.rule.products,
                                  .entries = bin.rule.entries,
                                  .run_entries = bin.rule.run_entries,
                                  .words = bin.rule.words,
                                  .length = bin.rule.length,
                                  .run_rows = RUN_ROWS};
        if (fits(pass, &bin, &limits)) {
            pass->bins[pass->bin_count] = bin;
            rules[pass->bin_count++] = bin.rule;
        }
    }
    pass->rules = hx_buffer_from(device, rules, sizeof rules);
}

uint32_t spgemm_auto_census_rows(const census *found)
{
    uint32_t rows = 0;
    for (uint32_t bin = 0; bin < MAX_BINS; bin++) {
        rows += found->bins[bin].rows;
    }
    return rows;
}

// Runs cannot do without.
bool spgemm_auto_pass_wants_tiles(const auto_pass *pass, const census *found, const device_csr *b)
{
    uint64_t products = 0;
    for (uint32_t bin = 0; bin < pass->bin_count; bin++) {
        const auto_family family = pass->bins[bin].family;
        if (found->bins[bin].rows != 0 && (family == AUTO_RUNS || family == AUTO_WIDE_RUNS)) {
            return true;
        }
        products += family == AUTO_BITMAP ? (uint64_t)found->bins[bin].work * WORK_UNIT : 0;
    }
    return products >= (uint64_t)TILE_USES * b->nnz;
}

static bin_tally combined(const bin_tally *a, const bin_tally *b)
{
    return (bin_tally){.rows = a->rows + b->rows,
                       .products = larger(a->products, b->products),
                       .entries = larger(a->entries, b->entries),
                       .run_entries = larger(a->run_entries, b->run_entries),
                       .words = larger(a->words, b->words),
                       .length = larger(a->length, b->length),
                       .run_rows = larger(a->run_rows, b->run_rows),
                       .named = larger(a->named, b->named)};
}

// Where a wide window leaves room for few teams, they grow until they fill a multiprocessor.
static auto_bin grown(const auto_pass *pass, const launch *rows)
{
    auto_bin bin = pass->bins[rows->bin];
    while (pass->local_bytes / room_for(pass, &bin, &rows->tally).bytes * bin.team < SPARSE_ITEMS &&
           team_on(pass->device, 2 * bin.team) > bin.team) {
        bin.team *= 2;
    }
    return bin;
}

// A run's team has about a work item for each column of a step.
static auto_bin bin_for(const auto_pass *pass, const launch *rows)
{
    auto_bin bin = pass->bins[rows->bin];
    if (bin.family == AUTO_SPARSE) {
        return grown(pass, rows);
    }
    const uint32_t columns = rows->tally.named * (rows->tally.run_rows == 1 ? 75 : 90) / 100;
    const uint32_t subgroups = (columns + HX_SUBGROUP_SIZE - 1) / HX_SUBGROUP_SIZE;
    if (bin.rule.run_entries != 0 && pass->device->native_subgroups &&
        subgroups * HX_SUBGROUP_SIZE < bin.team) {
        const auto_bin fitted = {bin.family, larger(subgroups, 1) * HX_SUBGROUP_SIZE, bin.rule};
        bin = fits(pass, &fitted, &rows->tally) ? fitted : bin;
    }
    return bin;
}

// A launch also takes the rows listed just before its own, if they are too few to be worth another.
static bool absorb(const auto_pass *pass, launch *into, const launch *next)
{
    const auto_bin *bin = &pass->bins[into->bin];
    const bin_tally both = combined(&into->tally, &next->tally);
    const uint64_t items = (uint64_t)next->tally.rows * bin_for(pass, into).team;
    if (pass->bins[next->bin].family != bin->family || !fits(pass, bin, &both) ||
        items > (uint64_t)pass->device->compute_units * RESIDENT_ITEMS) {
        return false;
    }
    into->first = next->first;
    into->tally = both;
    return true;
}

// Returns the number of launches. The largest teams come first, as their rows take the longest.
static uint32_t plan_launches(const auto_pass *pass, const census *found, launch *launches)
{
    uint32_t first = spgemm_auto_census_rows(found);
    uint32_t count = 0;
    for (uint32_t bin = pass->bin_count; bin-- > 0;) {
        first -= found->bins[bin].rows;
        const launch next = {bin, first, found->bins[bin]};
        if (next.tally.rows != 0 && (count == 0 || !absorb(pass, &launches[count - 1], &next))) {
            launches[count++] = next;
        }
    }
    for (uint32_t sorted = 1; sorted < count; sorted++) {
        const launch next = launches[sorted];
        uint32_t at = sorted;
        for (; at > 0 && bin_for(pass, &launches[at - 1]).team < bin_for(pass, &next).team; at--) {
            launches[at] = launches[at - 1];
        }
        launches[at] = next;
    }
    return count;
}

static uint16_t kib_to_declare(const auto_pass *pass, const size_t bytes)
{
    size_t size = 0;
    while (size + 1 < HX_COUNT(declared_kib) && bytes > (size_t)declared_kib[size] << 10) {
        size++;
    }
    return bytes + RESERVED_LOCAL_BYTES <= pass->device->local_bytes ? 0 : declared_kib[size];
}

static void start(const auto_pass *pass, const launch *rows, const auto_job *job, uint32_t lane)
{
    const auto_bin fitted = bin_for(pass, rows);
    const auto_bin *bin = &fitted;
    const uint32_t teams = teams_in_group(bin);
    bin_tally largest = rows->tally;
    if (!pass->device->native_subgroups && largest.run_rows != 0) {
        largest.run_rows = RUN_ROWS; // one compilation serves all
    }
    const team_room room = room_for(pass, bin, &largest);
    const uint64_t items = (uint64_t)rows->tally.rows * bin->team;
    hx_shape shape = hx_shape_cover(items, bin->team * teams);
    shape.lane = lane;
    const kernel_choice wanted = {{(uint8_t)bin->family, (uint8_t)pass->stage, job->f64,
                                   (uint8_t)largest.run_rows, (uint16_t)bin->team,
                                   kib_to_declare(pass, (size_t)room.bytes * teams)}};
    HX_LAUNCH(call_state(job->device, compile, wanted.variant), shape,
              hx_arg_buffer(job->a->starts), hx_arg_buffer(job->a->columns),
              hx_arg_buffer(job->a->values), hx_arg_buffer(job->b->starts),
              hx_arg_buffer(job->b->columns), hx_arg_buffer(job->b->values),
              hx_arg_buffer(job->b_repeats), hx_arg_buffer(job->tiles),
              hx_arg_buffer(job->tile_counts), hx_arg_buffer(job->c.starts),
              hx_arg_buffer(job->c.columns), hx_arg_buffer(job->c.values),
              hx_arg_buffer(job->summaries), hx_arg_u32(job->by_entry), hx_arg_buffer(job->kinds),
              hx_arg_buffer(job->runs), hx_arg_buffer(job->list), hx_arg_u32(rows->first),
              hx_arg_u32(rows->tally.rows), hx_arg_value(&room, sizeof room),
              hx_arg_local(wanted.declared_kib ? 0 : (size_t)room.bytes * teams));
}

void spgemm_auto_pass_launch(const auto_pass *pass, const census *found, bool leave_lane,
                             const auto_job *job)
{
    launch launches[MAX_BINS];
    const uint32_t count = plan_launches(pass, found, launches);
    const bool overlaps = pass->device->cheap_lanes || count + leave_lane >= LEAST_OVERLAPPED;
    // Lane 0 comes last, since the other lanes wait for what it was given before them.
    for (uint32_t i = 0; i < count; i++) {
        start(pass, &launches[i], job,
              !overlaps || (i + 1 == count && !leave_lane) ? 0 : 1 + i % (HX_LANES - 1));
    }
}
