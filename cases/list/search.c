// The same searches in a skip list, in a plain ordered list and in a sorted array.
#include "uses.h"

#define MAX_QUERIES (1U << 22)
// One search of a plain list can take as many memory latencies as the list has nodes.
#define MAX_PLAIN_LENGTH (1U << 15)
// Plain lists get only as many queries as pass about this many nodes for each one in the pool.
#define PLAIN_PASSES 4U

typedef struct search {
    const list_skiplist *skiplist;
    hx_kernel *kernel;
    uint32_t count;  // of queries
    uint32_t levels; // that a search of the links uses
    hx_buffer *queries;
    hx_buffer *found;
    const uint32_t *expected;
    hx_buffer *offsets; // the sorted arrays
    hx_buffer *values;
    hx_buffer *items;
} search;

// Each query asks a random node's list, half of them for that node's value and half for one that no
// node has.
static void make_queries(hx_trial *trial, search *self)
{
    const list_input *input = self->skiplist->input;
    const uint64_t seed = hx_random(input->seed, LIST_STREAM_QUERIES);
    uint32_t *queries = hx_alloc(hx_trial_arena(trial), self->count, 2 * sizeof *queries);
    uint32_t *expected = hx_alloc(hx_trial_arena(trial), self->count, sizeof *expected);
#pragma omp parallel for
    for (size_t i = 0; i < self->count; i++) {
        const uint32_t node = hx_random_below(seed, i, input->nodes);
        const bool present = i % 2 == 0;
        queries[2 * i] = input->keys[node];
        queries[2 * i + 1] =
            list_skiplist_value(self->skiplist, present ? node : input->nodes + node);
        expected[i] = present ? node : LIST_END;
    }
    self->queries =
        list_upload(hx_trial_device(trial), "queries", queries, 2 * (size_t)self->count);
    self->found = hx_buffer_output(hx_trial_device(trial), self->count * sizeof(uint32_t));
    self->expected = expected;
}

// A node's rank in the bottom level is its place in the array.
static void make_arrays(hx_device *device, search *self)
{
    const list_skiplist *skiplist = self->skiplist;
    const list_input *input = skiplist->input;
    const list_ranker ranker = list_ranker_new(device, input);
    list_ranker_run(&ranker, skiplist->nodes);
    self->offsets = list_upload(device, "offsets", input->offsets, (size_t)input->lists + 1);
    self->values = hx_buffer_new(device, input->nodes * sizeof(uint32_t));
    self->items = hx_buffer_new(device, input->nodes * sizeof(uint32_t));
    HX_LAUNCH(hx_program_kernel(skiplist->program, "list_to_array"), list_cover(input->nodes),
              hx_arg_buffer(skiplist->keys), hx_arg_buffer(skiplist->nodes),
              hx_arg_buffer(ranker.ranks), hx_arg_buffer(self->offsets),
              hx_arg_buffer(self->values), hx_arg_buffer(self->items), hx_arg_u32(input->nodes));
    hx_buffer_release(ranker.ranks);
    hx_buffer_release(ranker.spare);
}

static void search_links(void *state)
{
    const search *self = state;
    const list_skiplist *skiplist = self->skiplist;
    HX_LAUNCH(self->kernel, list_cover(self->count), hx_arg_buffer(self->queries),
              hx_arg_buffer(self->found), hx_arg_u32(self->count), hx_arg_buffer(skiplist->heads),
              hx_arg_buffer(skiplist->nodes), hx_arg_u32(skiplist->input->nodes),
              hx_arg_u32(skiplist->input->lists), hx_arg_u32(self->levels));
}

static void search_arrays(void *state)
{
    const search *self = state;
    HX_LAUNCH(self->kernel, list_cover(self->count), hx_arg_buffer(self->queries),
              hx_arg_buffer(self->found), hx_arg_u32(self->count), hx_arg_buffer(self->offsets),
              hx_arg_buffer(self->values), hx_arg_buffer(self->items));
}

static void check(void *state)
{
    const search *self = state;
    hx_expect_u32("search results", self->expected, hx_buffer_fetch(self->found), self->count);
}

static void time_search(hx_trial *trial, const char *metric, void (*run)(void *), search *self)
{
    const hx_work work = {.state = self, .run = run, .check = check, .items = self->count};
    list_time_use(trial, metric, &work);
}

void list_time_search(hx_trial *trial, const list_skiplist *skiplist)
{
    const list_input *input = skiplist->input;
    search self = {
        .skiplist = skiplist,
        .kernel = hx_program_kernel(skiplist->program, "list_skip_search"),
        .count = list_min(input->nodes, MAX_QUERIES),
        .levels = skiplist->levels,
    };
    hx_trial_metric(trial, "search_length", (double)input->nodes / input->lists);
    make_queries(trial, &self);
    time_search(trial, "search_skiplist_rate", search_links, &self);

    if (input->longest <= MAX_PLAIN_LENGTH) {
        search plain = self;
        plain.levels = 1;
        plain.count = list_min(self.count, input->nodes / input->longest * 2 * PLAIN_PASSES);
        time_search(trial, "search_list_rate", search_links, &plain);
    }

    make_arrays(hx_trial_device(trial), &self);
    self.kernel = hx_program_kernel(skiplist->program, "list_array_search");
    time_search(trial, "search_array_rate", search_arrays, &self);
}
