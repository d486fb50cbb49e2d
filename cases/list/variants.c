// The variants that push nodes: `cas` and `exchange` by a global atomic for each, and `aggregated`
// by the library.
#include "variants.h"

#include <harness/library.h>

#include <string.h>

typedef struct push {
    list_pool pool;
    hx_kernel *kernel;
} push;

typedef struct cas {
    push push;
    hx_buffer *taken; // the pool's counter
    hx_buffer *items; // what each node holds
} cas;

static push push_new(hx_trial *trial, const list_problem *problem, const char *kernel)
{
    hx_device *device = hx_trial_device(trial);
    return (push){
        .pool = list_pool_new(trial, list_given_keys(trial, problem)),
        .kernel =
            hx_program_kernel(hx_program_load(device, "cases/list/kernels/push.cl", ""), kernel),
    };
}

static void run_exchange(void *state)
{
    const push *self = state;
    HX_LAUNCH(self->kernel, list_cover(self->pool.nodes), hx_arg_buffer(self->pool.given.keys),
              hx_arg_buffer(self->pool.heads), hx_arg_buffer(self->pool.next),
              hx_arg_u32(self->pool.nodes));
}

void list_run_exchange(hx_trial *trial, const void *prepared)
{
    push self = push_new(trial, prepared, "list_exchange");
    const hx_work work = list_pool_work(&self.pool, run_exchange);
    list_measure(trial, 2, &work);
}

static void reset_cas(void *state)
{
    cas *self = state;
    list_pool_clear(&self->push.pool);
    hx_buffer_clear(self->taken);
}

static void run_cas(void *state)
{
    const cas *self = state;
    const list_pool *pool = &self->push.pool;
    HX_LAUNCH(self->push.kernel, list_cover(pool->nodes), hx_arg_buffer(pool->given.keys),
              hx_arg_buffer(pool->heads), hx_arg_buffer(pool->next), hx_arg_u32(pool->nodes),
              hx_arg_buffer(self->taken), hx_arg_buffer(self->items));
}

static void pilot_cas(void *state, const uint64_t items)
{
    cas *self = state;
    self->push.pool.nodes = (uint32_t)items;
    reset_cas(self);
    run_cas(self);
}

// There are as many nodes as items, so if every item is in a node, each is in exactly one.
static void expect_every_item(hx_arena *arena, const uint32_t *items, const uint32_t count)
{
    uint8_t *stored = hx_alloc(arena, count, sizeof *stored);
#pragma omp parallel for
    for (uint32_t node = 0; node < count; node++) {
        if (items[node] < count) {
#pragma omp atomic write
            stored[items[node]] = 1;
        }
    }
    const uint8_t *missing = memchr(stored, 0, count);
    if (missing) {
        hx_fail("pool: item %td: expected in one node, but it is in none", missing - stored);
    }
}

static void check_cas(void *state)
{
    const cas *self = state;
    list_pool pool = self->push.pool;
    pool.arena = hx_arena_new(pool.arena);
    hx_expect_u32("nodes taken", &pool.nodes, hx_buffer_fetch(self->taken), 1);
    const uint32_t *items = list_fetch(pool.arena, self->items, pool.nodes);
    expect_every_item(pool.arena, items, pool.nodes);
    uint32_t *node_keys = hx_alloc(pool.arena, pool.nodes, sizeof *node_keys);
#pragma omp parallel for
    for (uint32_t node = 0; node < pool.nodes; node++) {
        node_keys[node] = pool.given.input->keys[items[node]];
    }
    list_pool_check_keys(&pool, node_keys);
    hx_arena_free(pool.arena);
}

void list_run_cas(hx_trial *trial, const void *prepared)
{
    const list_input *input = ((const list_problem *)prepared)->timed;
    hx_device *device = hx_trial_device(trial);
    cas self = {
        .push = push_new(trial, prepared, "list_cas"),
        .taken = hx_buffer_new(device, sizeof(uint32_t)),
        .items = hx_buffer_output(device, input->nodes * sizeof(uint32_t)),
    };
    self.push.pool.nodes = (uint32_t)hx_trial_afford(trial, input->nodes, pilot_cas, &self);
    list_measure(trial, 3,
                 &(hx_work){.state = &self,
                            .reset = reset_cas,
                            .run = run_cas,
                            .check = check_cas,
                            .items = self.push.pool.nodes});
}

typedef struct aggregated {
    list_pool pool;
    hx_device *device;
} aggregated;

static void run_aggregated(void *state)
{
    const aggregated *self = state;
    const list_pool *pool = &self->pool;
    HX_CALL(self->device, hk_list_build, hx_memory(pool->given.keys), pool->nodes,
            hx_memory(pool->heads), pool->lists, hx_memory(pool->next));
}

void list_run_aggregated(hx_trial *trial, const void *prepared)
{
    aggregated self = {list_pool_new(trial, list_given_keys(trial, prepared)),
                       hx_trial_device(trial)};
    const hx_work work = list_pool_work(&self.pool, run_aggregated);
    list_measure(trial, 2, &work);
    uint32_t passes = 0;
    for (const hx_kernel_time *each = hx_trial_profile(trial, &work); each->kernel; each++) {
        passes += strstr(each->kernel, "list_") ? each->launches : 0;
    }
    hx_trial_metric(trial, "passes", passes);
}
