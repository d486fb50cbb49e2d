// Traversal and ranking of the same lists with adjacent and with scattered nodes.
#include "uses.h"

// One work item follows a list at one memory latency a node, so a walk stops after this many.
#define WALK_LIMIT (1U << 14)
// Small groups spread a few thousand lists over all compute units.
#define WALK_GROUP_SIZE 64U

typedef struct study {
    const list_input *input;
    hx_kernel *lay_out;
    hx_buffer *built_heads;
    hx_buffer *built_next;
    const uint32_t *places; // where each node goes; NULL leaves them adjacent
    hx_buffer *device_places;
    hx_buffer *heads;
    hx_buffer *nodes;
    hx_buffer *values;
    hx_buffer *sums;
    uint32_t *expected_sums;
    double walked; // nodes, in one traversal
    list_ranker ranker;
} study;

// A traversal: of linked nodes from their heads, or of an array from its offsets.
typedef struct walk {
    const study *study;
    hx_kernel *kernel;
    const hx_buffer *starts;
    const hx_buffer *elements;
} walk;

static hx_kernel *load_kernel(hx_device *device, const char *name)
{
    return hx_program_kernel(hx_program_load(device, "cases/list/kernels/layout.cl", ""), name);
}

list_ranker list_ranker_new(hx_device *device, const list_input *input)
{
    return (list_ranker){
        .jump = load_kernel(device, "list_jump"),
        .ranks = hx_buffer_output(device, input->nodes * LIST_NODE_BYTES),
        .spare = hx_buffer_output(device, input->nodes * LIST_NODE_BYTES),
        .nodes = input->nodes,
        .rounds = list_max(list_log2_up(input->longest), 1),
    };
}

void list_ranker_run(const list_ranker *ranker, const hx_buffer *nodes)
{
    const hx_buffer *from = nodes;
    for (uint32_t round = 0; round < ranker->rounds; round++) {
        const hx_buffer *to = (ranker->rounds - round) % 2 == 1 ? ranker->ranks : ranker->spare;
        HX_LAUNCH(ranker->jump, list_cover(ranker->nodes), hx_arg_buffer(from), hx_arg_buffer(to),
                  hx_arg_u32(ranker->nodes), hx_arg_u32(round));
        from = to;
    }
}

// A random permutation. Shuffling again until the result is in range keeps it one to one.
static const uint32_t *scattered_places(hx_arena *arena, const list_input *input)
{
    const uint32_t bits = list_max(list_log2_up(input->nodes), 1);
    const uint64_t seed = hx_random(input->seed, LIST_STREAM_PLACES);
    uint32_t *places = hx_alloc(arena, input->nodes, sizeof *places);
#pragma omp parallel for
    for (uint32_t node = 0; node < input->nodes; node++) {
        uint32_t place = node;
        do {
            place = list_shuffle(place, bits, seed);
        } while (place >= input->nodes);
        places[node] = place;
    }
    return places;
}

// A list's values are consecutive numbers.
static void expect_sums(study *self)
{
    const uint32_t *offsets = self->input->offsets;
    uint64_t walked = 0;
#pragma omp parallel for reduction(+ : walked)
    for (uint32_t list = 0; list < self->input->lists; list++) {
        const uint64_t count = list_min(offsets[list + 1] - offsets[list], WALK_LIMIT);
        self->expected_sums[list] = (uint32_t)(count * offsets[list] + count * (count - 1) / 2);
        walked += count;
    }
    self->walked = (double)walked;
}

// Each traversal starts from a fresh copy, or a short one would find its nodes in the cache.
static void reset_walk(void *state)
{
    const study *self = ((const walk *)state)->study;
    const list_input *input = self->input;
    HX_LAUNCH(self->lay_out, list_cover(list_max(input->nodes, input->lists)),
              hx_arg_buffer(self->built_heads), hx_arg_buffer(self->built_next),
              hx_arg_buffer(self->device_places), hx_arg_buffer(self->heads),
              hx_arg_buffer(self->nodes), hx_arg_buffer(self->values), hx_arg_u32(input->nodes),
              hx_arg_u32(input->lists));
}

static void run_walk(void *state)
{
    const walk *self = state;
    const uint32_t lists = self->study->input->lists;
    HX_LAUNCH(self->kernel, hx_shape_cover(lists, WALK_GROUP_SIZE), hx_arg_buffer(self->starts),
              hx_arg_buffer(self->elements), hx_arg_buffer(self->study->sums), hx_arg_u32(lists),
              hx_arg_u32(WALK_LIMIT));
}

static void check_walk(void *state)
{
    const study *self = ((const walk *)state)->study;
    hx_expect_u32("traversal sums", self->expected_sums, hx_buffer_fetch(self->sums),
                  self->input->lists);
}

static void time_walk(hx_trial *trial, const char *metric, walk *self)
{
    const hx_work work = {.state = self,
                          .reset = reset_walk,
                          .run = run_walk,
                          .check = check_walk,
                          .items = self->study->walked};
    list_time_use(trial, metric, &work);
}

static void run_rank(void *state)
{
    const study *self = state;
    list_ranker_run(&self->ranker, self->nodes);
}

static inline uint32_t expected_rank(const list_input *input, const uint32_t node)
{
    return input->offsets[input->grouped[node] + 1] - 1 - node;
}

static inline uint32_t actual_rank(const study *self, const uint32_t *ranks, const uint32_t node)
{
    return ranks[2 * (size_t)(self->places ? self->places[node] : node) + 1];
}

static void check_rank(void *state)
{
    const study *self = state;
    const uint32_t *ranks = hx_buffer_fetch(self->ranker.ranks);
    uint32_t wrong = LIST_END;
#pragma omp parallel for reduction(min : wrong)
    for (uint32_t node = 0; node < self->input->nodes; node++) {
        if (actual_rank(self, ranks, node) != expected_rank(self->input, node)) {
            wrong = list_min(wrong, node);
        }
    }
    if (wrong != LIST_END) {
        hx_fail("rank of node %u: expected %u, got %u", wrong, expected_rank(self->input, wrong),
                actual_rank(self, ranks, wrong));
    }
}

// Ranks the nodes as the latest traversal laid them out.
static void time_rank(hx_trial *trial, const char *metric, study *self)
{
    const hx_work work = {
        .state = self, .run = run_rank, .check = check_rank, .items = self->input->nodes};
    list_time_use(trial, metric, &work);
}

// An output would be poisoned by the next measurement.
static hx_buffer *keep(hx_device *device, hx_buffer *output)
{
    hx_buffer *copy = hx_buffer_new(device, hx_buffer_bytes(output));
    hx_buffer_copy(copy, 0, output, 0, hx_buffer_bytes(output));
    hx_buffer_release(output);
    return copy;
}

void list_time_layouts(hx_trial *trial, const list_pool *pool)
{
    const list_input *input = pool->given.input;
    hx_device *device = hx_trial_device(trial);
    study self = {
        .input = input,
        .built_heads = keep(device, pool->heads),
        .built_next = keep(device, pool->next),
        .lay_out = load_kernel(device, "list_lay_out"),
        .heads = hx_buffer_new(device, input->lists * sizeof(uint32_t)),
        .nodes = hx_buffer_new(device, input->nodes * LIST_NODE_BYTES),
        .values = hx_buffer_new(device, input->nodes * sizeof(uint32_t)),
        .sums = hx_buffer_output(device, input->lists * sizeof(uint32_t)),
        .expected_sums = hx_alloc(pool->arena, input->lists, sizeof(uint32_t)),
        .ranker = list_ranker_new(device, input),
    };
    expect_sums(&self);
    walk array = {&self, load_kernel(device, "list_walk_array"), pool->given.offsets, self.values};
    walk linked = {&self, load_kernel(device, "list_walk"), self.heads, self.nodes};
    time_walk(trial, "walk_array_rate", &array);
    time_walk(trial, "walk_adjacent_rate", &linked);
    time_rank(trial, "rank_adjacent_rate", &self);

    self.places = scattered_places(pool->arena, input);
    self.device_places = list_upload(device, "places", self.places, input->nodes);
    time_walk(trial, "walk_scattered_rate", &linked);
    time_rank(trial, "rank_scattered_rate", &self);
    hx_trial_metric(trial, "rank_rounds", self.ranker.rounds);
}
