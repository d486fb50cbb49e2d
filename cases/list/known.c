// The variants `pairwise` and `direct`, which know each list's members beforehand.
#include "uses.h"

// The nodes and lists that one group of the direct build takes.
#define TILE 4096U

typedef struct known {
    list_pool pool;
    hx_kernel *kernel; // takes the offsets and fills the pool
} known;

typedef struct pairwise {
    known start;
    hx_kernel *join;
    uint32_t rounds; // in the latest run
} pairwise;

static hx_kernel *load_kernel(hx_trial *trial, const char *name)
{
    return hx_program_kernel(hx_program_load(hx_trial_device(trial), "cases/list/kernels/known.cl",
                                             "GROUP=%u TILE=%u", LIST_GROUP_SIZE, TILE),
                             name);
}

static known known_new(hx_trial *trial, const list_problem *problem, const char *kernel)
{
    return (known){list_pool_new(trial, list_given_members(trial, problem)),
                   load_kernel(trial, kernel)};
}

static void launch(const known *self, const hx_shape shape)
{
    HX_LAUNCH(self->kernel, shape, hx_arg_buffer(self->pool.given.offsets),
              hx_arg_buffer(self->pool.heads), hx_arg_buffer(self->pool.next),
              hx_arg_u32(self->pool.nodes), hx_arg_u32(self->pool.lists));
}

static void run_pairwise(void *state)
{
    pairwise *self = state;
    const list_pool *pool = &self->start.pool;
    launch(&self->start, list_cover(list_max(pool->nodes, pool->lists)));
    self->rounds = 0;
    for (uint32_t span = 1; span < pool->nodes; span *= 2) {
        const uint32_t pairs = (pool->nodes - 1 + span) / (2 * span);
        HX_LAUNCH(self->join, list_cover(pairs), hx_arg_buffer(pool->given.grouped),
                  hx_arg_buffer(pool->next), hx_arg_u32(pairs), hx_arg_u32(span));
        self->rounds++;
    }
}

void list_run_pairwise(hx_trial *trial, const void *prepared)
{
    const list_input *input = ((const list_problem *)prepared)->timed;
    pairwise self = {
        .start = known_new(trial, prepared, "list_pairwise_start"),
        .join = load_kernel(trial, "list_pairwise_join"),
    };
    self.start.pool.given.grouped =
        list_upload(hx_trial_device(trial), "keys", input->grouped, input->nodes);
    list_measure(
        trial, 2,
        &(hx_work){
            .state = &self, .run = run_pairwise, .check = list_pool_check, .items = input->nodes});
    hx_trial_metric(trial, "rounds", self.rounds);
}

static void run_direct(void *state)
{
    const known *self = state;
    const uint32_t steps = self->pool.nodes + self->pool.lists;
    launch(self, hx_shape_groups((steps + TILE - 1) / TILE, LIST_GROUP_SIZE));
}

void list_run_direct(hx_trial *trial, const void *prepared)
{
    const list_input *input = ((const list_problem *)prepared)->timed;
    known self = known_new(trial, prepared, "list_direct");
    list_measure(
        trial, 1,
        &(hx_work){
            .state = &self, .run = run_direct, .check = list_pool_check, .items = input->nodes});
    if (list_uses_wanted(trial)) {
        list_time_layouts(trial, &self.pool);
    }
}
