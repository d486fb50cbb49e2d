// The variant `skiplist`: concurrent insertion into ordered lists, and the check of every level.
#include "check.h"
#include "uses.h"

// As in skiplist.cl: each level has a quarter of the nodes of the one below.
#define LEVEL_BITS 2U
// Items go in by waves, tallest first, this many levels to a wave. About 16 then compete for each
// gap, where one launch would set all the device's work items on the head of an empty list.
#define WAVE_LEVELS 2U

typedef struct insertion {
    list_given given;
    list_skiplist skiplist;
    hx_arena *arena;
    hx_kernel *start;
    hx_kernel *insert;
    hx_buffer *values;
    uint32_t count; // of items to insert
} insertion;

// Enough that the longest list has about four nodes on top.
static uint32_t levels_for(const list_input *input)
{
    return list_max(list_log2_up(input->longest) / LEVEL_BITS, 1);
}

static uint32_t level_size(const uint32_t count, const uint32_t level)
{
    return ((count - 1) >> (LEVEL_BITS * level)) + 1;
}

static size_t nodes_below(const uint32_t count, const uint32_t level)
{
    size_t nodes = 0;
    for (uint32_t below = 0; below < level; below++) {
        nodes += level_size(count, below);
    }
    return nodes;
}

static void reset(void *state)
{
    const insertion *self = state;
    hx_buffer_fill(self->skiplist.heads, 0, LIST_END, hx_buffer_bytes(self->skiplist.heads));
    hx_buffer_fill(self->skiplist.nodes, 0, HX_POISON, hx_buffer_bytes(self->skiplist.nodes));
}

static void run(void *state)
{
    const insertion *self = state;
    const list_skiplist *skiplist = &self->skiplist;
    HX_LAUNCH(self->start, list_cover(self->count), hx_arg_buffer(self->values),
              hx_arg_buffer(skiplist->nodes), hx_arg_u32(self->count),
              hx_arg_u32(skiplist->levels));
    for (uint32_t wave = (skiplist->levels - 1) / WAVE_LEVELS + 1; wave-- > 0;) {
        const uint32_t from = wave * WAVE_LEVELS;
        HX_LAUNCH(self->insert, list_cover(level_size(self->count, from)),
                  hx_arg_buffer(skiplist->keys), hx_arg_buffer(self->values),
                  hx_arg_buffer(skiplist->heads), hx_arg_buffer(skiplist->nodes),
                  hx_arg_u32(self->count), hx_arg_u32(skiplist->input->lists),
                  hx_arg_u32(skiplist->levels), hx_arg_u32(from), hx_arg_u32(from + WAVE_LEVELS));
    }
}

static void pilot(void *state, const uint64_t items)
{
    insertion *self = state;
    self->count = (uint32_t)items;
    reset(self);
    run(self);
}

static inline uint32_t value_on(const list_skiplist *skiplist, const list_links *level,
                                const uint32_t node)
{
    return list_skiplist_value(skiplist, node << level->key_shift);
}

static void check_order(const list_skiplist *skiplist, const list_links *level)
{
    uint32_t wrong = LIST_END;
#pragma omp parallel for reduction(min : wrong)
    for (uint32_t node = 0; node < level->nodes; node++) {
        const uint32_t *words = level->next + 2 * (size_t)node;
        if (words[1] != value_on(skiplist, level, node) ||
            (words[0] != LIST_END && value_on(skiplist, level, words[0]) <= words[1])) {
            wrong = list_min(wrong, node);
        }
    }
    if (wrong == LIST_END) {
        return;
    }
    const uint32_t *words = level->next + 2 * (size_t)wrong;
    if (words[1] != value_on(skiplist, level, wrong)) {
        hx_fail("%s: value of node %u: expected %u, got %u", level->what, wrong,
                value_on(skiplist, level, wrong), words[1]);
    }
    hx_fail("%s: out of order after node %u: expected a value above %u, got %u", level->what, wrong,
            words[1], value_on(skiplist, level, words[0]));
}

static void check(void *state)
{
    const insertion *self = state;
    const list_skiplist *skiplist = &self->skiplist;
    const uint32_t *heads = hx_buffer_fetch(skiplist->heads);
    const uint32_t *nodes =
        list_fetch(self->arena, skiplist->nodes, 2 * nodes_below(self->count, skiplist->levels));
    for (uint32_t level = 0; level < skiplist->levels; level++) {
        const list_links links = {
            .what = hx_format(self->arena, "level %u", level),
            .nodes = level_size(self->count, level),
            .lists = skiplist->input->lists,
            .heads = heads + (size_t)level * skiplist->input->lists,
            .next = nodes + 2 * nodes_below(self->count, level),
            .keys = self->given.input->keys,
            .next_shift = 1,
            .key_shift = LEVEL_BITS * level,
        };
        list_check(self->arena, &links);
        check_order(skiplist, &links);
    }
}

static list_skiplist skiplist_new(hx_device *device, const list_given *given)
{
    const list_input *input = given->input;
    const uint32_t levels = levels_for(input);
    return (list_skiplist){
        .input = input,
        .program = hx_program_load(device, "cases/list/kernels/skiplist.cl", ""),
        .levels = levels,
        .value_seed = hx_random(input->seed, LIST_STREAM_VALUES),
        .keys = given->keys,
        // Not outputs: those would be poisoned before the searches.
        .heads = hx_buffer_new(device, (size_t)levels * input->lists * sizeof(uint32_t)),
        .nodes = hx_buffer_new(device, nodes_below(input->nodes, levels) * LIST_NODE_BYTES),
    };
}

static hx_buffer *upload_values(hx_trial *trial, const list_skiplist *skiplist)
{
    hx_arena *arena = hx_arena_new(hx_trial_arena(trial));
    const uint32_t count = skiplist->input->nodes;
    uint32_t *values = hx_alloc(arena, count, sizeof *values);
#pragma omp parallel for
    for (uint32_t node = 0; node < count; node++) {
        values[node] = list_skiplist_value(skiplist, node);
    }
    hx_buffer *buffer = list_upload(hx_trial_device(trial), "values", values, count);
    hx_arena_free(arena);
    return buffer;
}

void list_run_skiplist(hx_trial *trial, const void *prepared)
{
    insertion self = {.given = list_given_keys(trial, prepared), .arena = hx_trial_arena(trial)};
    const list_input *input = self.given.input;
    self.skiplist = skiplist_new(hx_trial_device(trial), &self.given);
    self.start = hx_program_kernel(self.skiplist.program, "list_skip_start");
    self.insert = hx_program_kernel(self.skiplist.program, "list_skip_insert");
    self.values = upload_values(trial, &self.skiplist);
    self.count = (uint32_t)hx_trial_afford(trial, input->nodes, pilot, &self);
    if (self.count < input->nodes) {
        self.skiplist.input =
            list_input_new(self.arena, input->keys, self.count, input->lists, input->seed);
    }
    list_measure(
        trial, 4,
        &(hx_work){
            .state = &self, .reset = reset, .run = run, .check = check, .items = self.count});
    hx_trial_metric(trial, "levels", self.skiplist.levels);
    if (list_uses_wanted(trial)) {
        list_time_search(trial, &self.skiplist);
    }
}
