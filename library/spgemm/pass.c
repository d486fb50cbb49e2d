// Fits the bins to a device, and turns a census of the rows into launches.
#include "pass.h"

enum {
    // Emulated subgroups cost a compilation for each group size and gain nothing from it.
    PORTABLE_TEAM = 64,
    // Teams of one subgroup share a group, since a multiprocessor holds few groups.
    SUBGROUP_TEAMS = 2,
    // About the work items that a multiprocessor holds.
    RESIDENT_ITEMS = 1536,
    // The kernels' own arrays.
    RESERVED_LOCAL_BYTES = 512,
    // A team spends no more than about a quarter of local memory on staging.
    LOCAL_BYTES_PER_ITEM = 64,
};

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
    return ((uint32_t)pass->device->local_bytes - RESERVED_LOCAL_BYTES) / teams_in_group(bin);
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

static hx_kernel *compile(hx_device *device, auto_stage stage, const auto_bin *bin, bool f64)
{
    static const struct {
        const char *path;
        const char *kernels[AUTO_STAGES];
        uint32_t resident; // work items on a multiprocessor, which limits their registers
    } families[] = {
        [AUTO_MERGE] = {"library/spgemm/kernels/merge.cl", {"count_merge", "compute_merge"}, 768},
        [AUTO_HASH] = {"library/spgemm/kernels/hash.cl", {"count_hash", "compute_hash"}, 1536},
        [AUTO_BITMAP] = {"library/spgemm/kernels/bitmap.cl",
                         {"count_bitmap", "compute_bitmap"},
                         2048},
        [AUTO_RUNS] = {"library/spgemm/kernels/runs.cl", {NULL, "compute_runs"}, 512},
        [AUTO_SORT] = {"library/spgemm/kernels/sort.cl", {NULL, "compute_sort"}, 1536},
        [AUTO_WIDE_RUNS] = {"library/spgemm/kernels/runs.cl", {NULL, "compute_wide_runs"}, 512},
        [AUTO_SPLICE] = {"library/spgemm/kernels/splice.cl",
                         {"count_splice", "compute_splice"},
                         1024},
    };
    const uint32_t teams = teams_in_group(bin);
    hx_program *program =
        hx_program_load(device, families[bin->family].path, "%s TEAM=%u TEAMS=%u RESIDENT=%u",
                        f64 ? "REAL=double F64" : "REAL=float", bin->team, teams,
                        families[bin->family].resident / (bin->team * teams));
    return hx_program_kernel(program, families[bin->family].kernels[stage]);
}

void spgemm_auto_pass_compile(auto_pass *pass, hx_device *device, auto_stage stage, bool f64)
{
    *pass = (auto_pass){
        .stage = stage,
        .device = hx_device_describe(device),
        .real_bytes = f64 ? sizeof(double) : sizeof(float),
    };
    bin_rule rules[MAX_BINS] = {0};
    for (const auto_bin *wanted = spgemm_auto_bins(stage); wanted->team != 0; wanted++) {
        auto_bin bin = *wanted;
        bin.team = team_on(pass->device, bin.team);
        const bin_tally limits = {.products = bin.rule.products,
                                  .entries = bin.rule.entries,
                                  .run_entries = bin.rule.run_entries,
                                  .words = bin.rule.words};
        if (fits(pass, &bin, &limits)) {
            pass->bins[pass->bin_count] = bin;
            pass->kernels[pass->bin_count] = compile(device, stage, &bin, f64);
            rules[pass->bin_count++] = bin.rule;
        }
    }
    pass->rules = hx_buffer_from(device, rules, sizeof rules);
}

bool spgemm_auto_pass_needs_tiles(const auto_pass *pass, const census *found)
{
    for (uint32_t bin = 0; bin < pass->bin_count; bin++) {
        const auto_family family = pass->bins[bin].family;
        if (found->bins[bin].rows != 0 &&
            (family == AUTO_BITMAP || family == AUTO_RUNS || family == AUTO_WIDE_RUNS)) {
            return true;
        }
    }
    return false;
}

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static bin_tally combined(const bin_tally *a, const bin_tally *b)
{
    return (bin_tally){.rows = a->rows + b->rows,
                       .products = larger(a->products, b->products),
                       .entries = larger(a->entries, b->entries),
                       .run_entries = larger(a->run_entries, b->run_entries),
                       .words = larger(a->words, b->words)};
}

// Whether a bin's kernel can make the rows of an earlier bin: they are for a smaller form of it, or
// for the merge, whose place a subgroup can take if a sort key holds their window.
static bool can_make(const auto_bin *bin, const auto_bin *earlier, const bin_tally *rows)
{
    if (earlier->family != AUTO_MERGE) {
        return earlier->family == bin->family;
    }
    return bin->team == HX_SUBGROUP_SIZE &&
           (bin->family == AUTO_HASH ||
            (bin->family == AUTO_SORT && rows->words <= bin->rule.words));
}

// A launch also takes the rows listed just before its own, if they are too few to be worth another
// launch, or if theirs would have about the same shape.
static bool absorb(const auto_pass *pass, launch *into, const launch *next)
{
    const auto_bin *bin = &pass->bins[into->bin];
    const auto_bin *earlier = &pass->bins[next->bin];
    const bin_tally both = combined(&into->tally, &next->tally);
    if (!can_make(bin, earlier, &both) || !fits(pass, bin, &both)) {
        return false;
    }
    const bool few = (uint64_t)next->tally.rows * bin->team <=
                     (uint64_t)pass->device->compute_units * RESIDENT_ITEMS;
    const uint32_t own_bytes = room_for(pass, earlier, &next->tally).bytes;
    const bool alike =
        earlier->team == bin->team && room_for(pass, bin, &both).bytes <= own_bytes + own_bytes / 8;
    if (!few && !alike) {
        return false;
    }
    into->first = next->first;
    into->tally = both;
    return true;
}

// Returns the number of launches. The largest teams come first, as their rows take the longest.
static uint32_t plan_launches(const auto_pass *pass, const census *found, launch *launches)
{
    uint32_t first = 0;
    for (uint32_t bin = 0; bin < pass->bin_count; bin++) {
        first += found->bins[bin].rows;
    }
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
        for (; at > 0 && pass->bins[launches[at - 1].bin].team < pass->bins[next.bin].team; at--) {
            launches[at] = launches[at - 1];
        }
        launches[at] = next;
    }
    return count;
}

static void start(const auto_pass *pass, const launch *rows, const auto_job *job, uint32_t lane)
{
    const auto_bin *bin = &pass->bins[rows->bin];
    const uint32_t teams = teams_in_group(bin);
    const team_room room = room_for(pass, bin, &rows->tally);
    const uint64_t items = (uint64_t)rows->tally.rows * (bin->family == AUTO_MERGE ? 1 : bin->team);
    hx_shape shape = hx_shape_cover(items, bin->team * teams);
    shape.lane = lane;
    HX_LAUNCH(pass->kernels[rows->bin], shape, hx_arg_buffer(job->a->starts),
              hx_arg_buffer(job->a->columns), hx_arg_buffer(job->a->values),
              hx_arg_buffer(job->b->starts), hx_arg_buffer(job->b->columns),
              hx_arg_buffer(job->b->values), hx_arg_buffer(job->b_repeats),
              hx_arg_buffer(job->tiles), hx_arg_buffer(job->tile_counts),
              hx_arg_buffer(job->c.starts), hx_arg_buffer(job->c.columns),
              hx_arg_buffer(job->c.values), hx_arg_buffer(job->summaries),
              hx_arg_u32(job->by_entry), hx_arg_buffer(job->runs), hx_arg_buffer(job->list),
              hx_arg_u32(rows->first), hx_arg_u32(rows->tally.rows),
              hx_arg_value(&room, sizeof room), hx_arg_local((size_t)room.bytes * teams));
}

void spgemm_auto_pass_launch(const auto_pass *pass, const census *found, const auto_job *job)
{
    launch launches[MAX_BINS];
    const uint32_t count = plan_launches(pass, found, launches);
    // Lane 0 comes last, since the other lanes wait for what it was given before them.
    for (uint32_t i = 0; i < count; i++) {
        start(pass, &launches[i], job, i + 1 == count ? 0 : 1 + i % (HX_LANES - 1));
    }
}
